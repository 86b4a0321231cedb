"""From files and feeds to articles."""

"""From an article's text to its language, terms and time expressions."""

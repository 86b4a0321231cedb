"""Put a news archive in order inside PostgreSQL."""

__version__ = "0.1.0"

"""The retreatment page and API."""

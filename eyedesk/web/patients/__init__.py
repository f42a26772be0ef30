"""A patient's page, and putting right who is who."""

"""Signing in and out, one-time links and passwords."""

"""Lens implant power."""

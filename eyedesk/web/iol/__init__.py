"""Lens power for the surgeon: the calculator and its sheet, the clinic's lenses, and the API."""

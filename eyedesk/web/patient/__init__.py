"""The patient's form and its result."""

"""Finds short rule lists that imitate a classifier, the teacher. See docs/rules.md."""

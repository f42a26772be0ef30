"""The nurse's intake screen."""

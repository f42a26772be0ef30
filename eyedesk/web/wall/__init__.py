"""The wall display: the queue and its alerts, by visit number, for a screen that nobody touches."""

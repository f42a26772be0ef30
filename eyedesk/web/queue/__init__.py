"""The queue, and the search for visits."""

"""Where the records are kept, and how they are backed up, exported and erased."""

"""One visit: its history, its handover summary and its outcome."""

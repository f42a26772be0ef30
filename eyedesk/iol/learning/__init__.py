"""Learning one lens's behaviour from a clinic's outcomes. `served` predicts with NumPy alone."""

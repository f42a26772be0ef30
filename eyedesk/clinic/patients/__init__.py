"""Who a patient is, and what stays true of them from one visit to the next."""

"""The patient's way of sending a self-triage to the clinic."""

"""Patients' answers: as tables, features and labelled cases; the networks that read them; the simulator."""

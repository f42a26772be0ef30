"""The dashboard, and the pages for choosing the models in use."""

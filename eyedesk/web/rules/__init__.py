"""The public pages on which the models' rules are read, downloaded and tried."""

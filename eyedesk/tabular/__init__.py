"""Reads and writes users' tables: CSV files, workbooks and pandas data frames."""

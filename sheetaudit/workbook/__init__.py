"""Spreadsheet mechanics: placing cells, writing, calculating and saving. Nothing here knows the method."""

"""Opening a source as a table of text cells, whatever form it was saved in."""

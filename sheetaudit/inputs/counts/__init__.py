"""Tables in which a row counts a group's people."""

"""What in an export can speak against a reading. Each guard is a function from counts to a question or none."""

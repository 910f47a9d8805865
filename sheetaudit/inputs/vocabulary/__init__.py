"""What a header or a value may mean. Nothing here decides how a file is read."""

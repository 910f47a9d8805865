"""Reading back what users have stored: a workbook with typed counts, or a decisions file."""

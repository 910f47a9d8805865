"""Every formula, written once with its label, format, guard and meaning."""

"""What counts and people share on the way to a Reading: options, profiles, groups, filters and questions."""

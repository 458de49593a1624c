"""What a user may set. Each setting is one row of `table`."""

"""Still pictures, on matplotlib (the extra `plot`)."""

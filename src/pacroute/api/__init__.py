"""The public functions: keywords in, model objects out."""

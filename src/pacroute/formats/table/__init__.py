"""What CSV, TSV and xlsx share."""

"""What the readers of GeoJSON, KML and GPX share: from a file's features to a Game or to zones."""

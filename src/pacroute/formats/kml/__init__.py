"""KML 2.2, and KMZ."""

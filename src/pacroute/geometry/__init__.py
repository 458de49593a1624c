"""Positions on the WGS84 Earth, vectors in metres, and pixels on a map."""

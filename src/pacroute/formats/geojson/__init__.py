"""GeoJSON (RFC 7946)."""

from pacroute.formats.geojson.reading import read_game, read_zones
from pacroute.formats.geojson.writing import write_game, write_plan

__all__ = ["read_game", "read_zones", "write_game", "write_plan"]

"""GeoJSON (RFC 7946)."""

from pacroute.formats.geojson.writing import write_plan

__all__ = ["write_plan"]

"""KML 2.2."""

from pacroute.formats.kml.plan_writing import write_plan

__all__ = ["write_plan"]

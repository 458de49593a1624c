"""GPX: 1.1 is written, and 1.0 is read too."""

from pacroute.formats.gpx.plan_writing import write_plan

__all__ = ["write_plan"]

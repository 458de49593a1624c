"""CSV: a game's table, or a plan's routes."""

from pacroute.formats.routes_csv import write_plan

__all__ = ["write_plan"]

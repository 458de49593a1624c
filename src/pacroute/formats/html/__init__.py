"""HTML: a plan's replay in one file, and the player that the editor shares."""

from pacroute.formats.html.replay import write_plan

__all__ = ["write_plan"]

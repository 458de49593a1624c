"""Mazes as text, in the conventions in which people publish them."""

from pacroute.formats.maze_text.writing import write_plan

__all__ = ["write_plan"]

"""Mazes: one mouse, one cheese, and the ways to get there."""

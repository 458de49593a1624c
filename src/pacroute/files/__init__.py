"""Bytes in and out: text, limits, and writing all outputs or none."""

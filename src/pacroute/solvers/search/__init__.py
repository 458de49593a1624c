"""The search behind `optimize=True`. Importing any of its modules loads numba."""

"""The compiled part of the search. Read `records`, then `anneal`, which calls the rest.

A move is `ruin` or one of the `exchanges`; `settle` then has `recreate` place the fruits that it
dropped, and keeps it or has the `journal` undo it.

Nothing here allocates, and all randomness comes from the lane's own generator, so lanes run side
by side on threads and give the same result in any order.
"""

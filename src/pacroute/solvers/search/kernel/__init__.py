"""The compiled part of the search: plain arrays in, plain arrays out.

Nothing here allocates, and all randomness comes from the lane's own generator, so lanes run side
by side on threads and give the same result in any order.
"""

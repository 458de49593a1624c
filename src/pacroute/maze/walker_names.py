"""The walkers' names, apart from the walkers so that `--help` need not load them."""

from typing import Literal, get_args

Walker = Literal["shortest", "right-hand", "dead-reckoning", "dead-end-remembering"]

WALKERS: tuple[Walker, ...] = get_args(Walker)

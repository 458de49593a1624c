"""The work behind the commands and the library. `job` is the way from a game to its outputs."""

"""The one way from named cells to a Game (`reading`), and back (`writing`)."""

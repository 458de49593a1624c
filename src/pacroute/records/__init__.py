"""From named cells and map features to a Game, and back, for every format alike."""

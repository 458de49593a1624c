"""The nouns of the game, from Pacman to Plan."""

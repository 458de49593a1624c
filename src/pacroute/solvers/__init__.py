"""From a Game to a Plan."""

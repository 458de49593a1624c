"""How far it is, and which way, on each kind of ground."""

"""The map editor: a server on this machine alone, and its page."""

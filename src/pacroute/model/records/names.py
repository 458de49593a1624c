"""What a column's name means."""

from pacroute.model.records.options import ROLES


def extra_key(name: str) -> str:
    """The name under which an extra cell reads back as one: `Lat` becomes `extra:Lat`."""
    return f"extra:{name}" if name.lower() in ROLES else name

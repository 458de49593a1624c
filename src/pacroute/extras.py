"""Optional dependencies."""

from importlib.util import find_spec

from pacroute.errors import MissingExtraError


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Raise unless the top-level `modules`, which `extra` installs for `purpose`, are there."""
    if not all(find_spec(module) for module in modules):
        raise MissingExtraError(
            "missing-extra",
            f"{purpose} needs the extra '{extra}'. "
            f'In your clone of pacroute, run: pip install ".[{extra}]"',
        )

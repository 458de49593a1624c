"""Calls into GDAL, whose settings and complaints belong to the whole process."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from pyogrio import get_gdal_config_option, set_gdal_config_options

_LOCK = RLock()


@contextmanager
def quiet_gdal(**settings: str) -> Iterator[None]:
    """For one thread at a time. It warns of what is harmless, such as bytes with no extension."""
    with _LOCK, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pyogrio")
        before = {name: get_gdal_config_option(name) for name in settings}
        set_gdal_config_options(settings)
        try:
            yield
        finally:
            set_gdal_config_options(before)

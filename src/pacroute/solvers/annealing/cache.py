"""Machine code on disk, one file for each key. A cache that fails costs only time.

Each file begins with a digest of its key and its code, so one that is damaged, half written or
under the wrong name counts as missing.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from platformdirs import user_cache_path

_MOST_KERNELS = 32  # of about 100 kB each
_MOST_WAIT_S = 120  # for another process, which may have been suspended
_DIGEST_SIZE = hashlib.sha256().digest_size
_FAILURES = (OSError, RuntimeError)  # the second for no home folder, or a disk without locks


def read(key: str) -> bytes | None:
    """The code under this key, if it is there and whole."""
    code = None
    with suppress(*_FAILURES):
        path = _path(key)
        content = path.read_bytes()
        if content == _sealed(key, content[_DIGEST_SIZE:]):
            code = content[_DIGEST_SIZE:]
            os.utime(path)  # the longest unused go first
    return code


def fill(key: str, compile_code: Callable[[], bytes]) -> bytes:
    """Compile and store the code. Of several processes that want it, the others wait for one."""
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(*_FAILURES):
            _path(key).parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(_path(key).with_suffix(".lock"), timeout=_MOST_WAIT_S))
        if code := read(key):
            return code
        code = compile_code()
        with suppress(*_FAILURES):
            _store(_path(key), _sealed(key, code))
        return code


def _path(key: str) -> Path:
    named = os.environ.get("NUMBA_CACHE_DIR")
    folder = Path(named, "pacroute") if named else user_cache_path("pacroute", appauthor=False)
    return folder.expanduser() / f"{key}.kernel"  # raises rather than make a folder named ~


def _sealed(key: str, machine_code: bytes) -> bytes:
    return hashlib.sha256(key.encode() + machine_code).digest() + machine_code


def _store(path: Path, content: bytes) -> None:
    path.unlink(missing_ok=True)
    path.write_bytes(content)
    for pattern in ("*.kernel", "*.lock"):
        others = (other for other in path.parent.glob(pattern) if other.stem != path.stem)
        for stale in sorted(others, key=os.path.getmtime, reverse=True)[_MOST_KERNELS - 1 :]:
            stale.unlink()

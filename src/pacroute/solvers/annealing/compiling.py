"""How a kernel is compiled and cached. All use of numba's inner parts is here.

Without them the search is several times as slow, to run and to compile. A release of numba may
change them, so pyproject.toml allows only those that were tried.
"""

# numba's extension API is mostly without type hints.
# mypy: disable-error-code="no-untyped-call, untyped-decorator, override"

import contextlib
import hashlib
from collections.abc import Callable
from functools import partial
from inspect import getfile
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model

Function = TypeVar("Function", bound=Callable[..., Any])

_numba: Any = numba  # its type hints know only some of its options
# Without numba's runtime there is no reference counting, which would cost more than the search.
_jit = partial(_numba.njit, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)


def compiled(function: Function) -> Function:
    """Compile a function that only other compiled functions call."""
    return cast("Function", _once(_jit(no_cpython_wrapper=True)(function)))


def inlined(function: Function) -> Function:
    """Compile a small, hot function into its callers."""
    decorate = _jit(no_cpython_wrapper=True, forceinline=True)
    return cast("Function", _once(decorate(function)))


def pasted(function: Function) -> Function:
    """Paste a function into its only caller.

    numba optimises each function together with all that it calls, so every level of calls that is
    saved near the top takes seconds off the compilation.
    """
    return cast("Function", _jit(inline="always")(function))


def _once(dispatcher: Any) -> Any:
    """Keep numba from compiling a copy for each width of integer and each constant passed."""
    resolve = dispatcher.get_call_template

    def widened(kind: Any) -> Any:
        return (
            numba.int64 if isinstance(kind, numba.types.Integer) else _numba.types.unliteral(kind)
        )

    dispatcher.get_call_template = lambda args, kws: resolve(tuple(map(widened, args)), kws)
    return dispatcher


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # numba notices changes to the function's own file only. It names the cache after the function,
    # so a name that holds the digest of every kernel file can never find stale code.
    function.__qualname__ += "_" + _source_digest(Path(getfile(function)), Path(__file__))
    dispatcher = _jit(nogil=True)(function)
    # numba tries the install folder, then the user's cache folder, and raises if neither will do.
    with contextlib.suppress(RuntimeError):
        dispatcher._cache = _DispensableCache(function)
    return cast("Function", dispatcher)


class _DispensableCache(FunctionCache):
    """A cache that is damaged, or on a full disk, costs only the time to compile."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling may raise anything
            with contextlib.suppress(OSError):
                self.flush()  # a new index, so that this run can mend the cache
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, compiled)


def _source_digest(*files: Path) -> str:
    """A short fingerprint of the Python files next to these."""
    paths = (path for file in files for path in sorted(file.parent.glob("*.py")))
    sources = b"".join(path.read_bytes() for path in paths)
    return hashlib.sha256(sources).hexdigest()[:12]


class _Reference(types.Type):
    """A named tuple of arrays, passed as one pointer, which lives as long as its taker.

    numba would pass a lane as more than a hundred separate arguments, at every call.
    """

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(name=f"Reference({target})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.target.instance_class.__name__, ()


@register_model(_Reference)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.target).get_value_type().as_pointer())


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, kind: _Reference, name: str) -> Any:
        return kind.target[kind.target.fields.index(name)]


@lower_getattr_generic(_Reference)
def _load_field(context: Any, builder: Any, kind: _Reference, pointer: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, pointer, 0, kind.target.fields.index(name)))


@intrinsic
def _reference_to(typing_context: Any, target: Any) -> Any:
    def store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once_value(builder, arguments[0])

    return _Reference(target)(target), store


reference_to: Any = _reference_to

"""From a kernel's Python to LLVM's code. All use of numba is here.

Left to itself, numba optimises and assembles each function together with all that it calls, so the
innermost are done a dozen times. Here it only translates, and the whole is optimised once. That
takes its inner parts, which may change, so pyproject.toml allows only releases that were tried.
"""

# numba's extension API is mostly without type hints.
# mypy: disable-error-code="no-untyped-call, untyped-decorator, override"

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numba
from numba import types
from numba.core import cgutils, compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
)

from pacroute.solvers.annealing.machine import assemble

Function = Callable[..., Any]


def machine_code(entry: Function, lane: object, is_inlined: Mapping[Function, bool]) -> bytes:
    """Compile `entry` for such a lane and integers. It may call the keys of `is_inlined`."""
    with global_compiler_lock:
        for function, inline in list(is_inlined.items()):
            _declare(function, inline)
        numbers = [types.int64] * (entry.__code__.co_argcount - 1)
        translated = _translate(entry, (_Reference(numba.typeof(lane)), *numbers), False)
        # Callers go first: the linker drops one of numba's functions if nothing calls it yet.
        return assemble(reversed(_LIBRARY.modules), translated.fndesc.mangled_name)


class _Library(JITCodeLibrary):
    """Only collects LLVM's modules, as text."""

    def __init__(self) -> None:
        super().__init__(cpu_target.target_context.codegen(), "kernels")
        self.modules: list[str] = []
        self._borrowed: set[Any] = set()

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(cgutils.normalize_ir_text(str(module)))

    def add_linking_library(self, library: Any) -> None:
        """One of numba's own functions, such as `min`."""
        if library not in self._borrowed:
            self._borrowed.add(library)
            self.modules.append(str(library._get_module_for_linking()))


_LIBRARY = _Library()


@cache
def _translate(function: Function, arguments: tuple[Any, ...], inline: bool) -> Any:
    flags: Any = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False  # its reference counting would cost more than the search
    flags.error_model, flags.forceinline = "numpy", inline
    contexts = cpu_target.typing_context, cpu_target.target_context
    return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, _LIBRARY)


@cache
def _declare(function: Function, inline: bool) -> None:
    """Let translated code call a function."""

    class Typing(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return _translate(function, tuple(map(_widened, arguments)), inline).signature

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = _translate(function, signature.args, inline).fndesc
        return context.call_internal(builder, callee, signature, values)


def _widened(kind: Any) -> Any:
    """Spares a copy of the function for each width of integer and each constant passed."""
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)


class _Reference(types.Type):
    """A named tuple of arrays, passed as one pointer.

    numba would pass a lane as more than a hundred separate arguments, at every call.
    """

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(name=target.instance_class.__name__)

    @property
    def key(self) -> Any:
        return self.target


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

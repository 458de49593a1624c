"""From LLVM's code to this processor's, and from that to a function that Python can call."""

import atexit
import ctypes
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import llvmlite
from llvmlite import binding as llvm

_ENTRY = "pacroute_kernel"
_RETURNED = (0, -2)  # numba's codes for a function that gave a value, or None
_OF_NUMBA_OR_PYTHON = ("_ZN", "numba", "NRT", "Py")

# After Ctrl-C, LLVM may still be at work on another thread. An exit under its feet would crash.
_assembling = threading.Lock()
atexit.register(_assembling.acquire, timeout=60)


class Program:
    """Machine code, linked into this process for as long as this object lives."""

    def __init__(self, object_file: bytes, integer_count: int) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()
        arguments = [ctypes.c_void_p] * 3 + [ctypes.c_int64] * integer_count
        prototype = ctypes.CFUNCTYPE(ctypes.c_int, *arguments)
        self._entry = prototype(self._engine.get_function_address(_ENTRY))

    def run(self, table: object, *integers: int) -> None:
        """Call it by numba's convention, with places for a result and an exception first."""
        unread = ctypes.byref(ctypes.c_void_p())
        if self._entry(unread, unread, table, *integers) not in _RETURNED:
            raise RuntimeError("The search's kernel raised an exception.")


def assemble(modules: Iterable[str], entry: str) -> bytes:
    """Optimise LLVM's modules as one, in which only `entry` is called from outside."""
    with _assembling:
        whole, target = _linked(modules, entry), _target()
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = tuning.slp_vectorization = False  # no loop is regular enough
        passes = llvm.create_pass_builder(target, tuning)
        passes.getModulePassManager().run(whole, passes)
        for function in whole.functions:
            if function.is_declaration and function.name.startswith(_OF_NUMBA_OR_PYTHON):
                raise RuntimeError(f"A kernel calls {function.name}, which a later run would lack.")
        return bytes(target.emit_object(whole))


def _linked(modules: Iterable[str], entry: str) -> Any:
    whole, *others = map(llvm.parse_assembly, modules)
    for module in others:
        whole.link_in(module)
    for symbol in (*whole.functions, *whole.global_variables):
        if symbol.name == entry:
            symbol.name = _ENTRY
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    return whole


def processor() -> tuple[str, str, str, str]:
    """What machine code is made by and for: LLVM's version, the system, the model, its features."""
    features = ""
    with suppress(RuntimeError):  # LLVM cannot tell on every system
        features = llvm.get_host_cpu_features().flatten()
    return llvmlite.__version__, llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    _, triple, model, features = processor()
    return llvm.Target.from_triple(triple).create_target_machine(model, features, opt=3, jit=True)

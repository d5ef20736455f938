"""All that depends on Numba's private parts. tests/kernels/test_numba_private.py watches them.

Importing Numba takes as long as the rest of a small command. Compiled code needs only three of
its C modules, so those are loaded by themselves.
"""

import builtins
import ctypes
import functools
import pickle
import sys
from collections.abc import Callable
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any, NamedTuple, cast

from llvmlite import binding as llvm

from termweight.kernels.machine.guard import ENTRY, OBJECTS, guard
from termweight.kernels.machine.target import cpu_level, target_machine

# The options of a function that Python never calls; and of one that is inlined too, and counts
# no references.
NESTED = {"no_cpython_wrapper": True}
INLINED = NESTED | {"forceinline": True, "_nrt": False}

# Compiled code unpickles the class of each array that it returns. Numba's function for that
# imports all of Numba, and runs Python, where a Ctrl-C would turn into a SystemError.
_UNPICKLE = """
@termweight_unpickle = external global i8
declare ptr @PyObject_CallFunction(ptr, ptr, ...)
declare ptr @PyBytes_FromStringAndSize(ptr, i64)
@one_stolen_argument = private constant [4 x i8] c"(N)\\00"

define ptr @numba_unpickle(ptr %data, i32 %size, ptr %hash) {
  %length = zext i32 %size to i64
  %bytes = call ptr @PyBytes_FromStringAndSize(ptr %data, i64 %length)
  %object = call ptr (ptr, ptr, ...)
      @PyObject_CallFunction(ptr @termweight_unpickle, ptr @one_stolen_argument, ptr %bytes)
  ret ptr %object
}
"""
_unpickle = functools.cache(pickle.loads)


class MachineCode(NamedTuple):
    object_files: list[bytes]  # The kernel, and the guard in front of it.
    outside_symbols: list[str]  # What it needs from Python, Numba and the C library.
    environment_symbol: str  # Where the code looks for `constants`.
    constants: list[Any]


class Deferred:
    """Stands for a function that kernels call, until Numba meets it and has `define` make it."""

    def __init__(self, define: Callable[[], Any]) -> None:
        self._define = define

    @functools.cached_property
    def _numba_type_(self) -> Any:
        from numba.core.registry import cpu_target

        self._defined = self._define()  # Kept, as Numba holds it only weakly.
        cpu_target.typing_context.refresh()
        return cpu_target.typing_context.resolve_value_type(self._defined)


@functools.cache
def numba_version() -> str:
    return _module_alone("_version").get_versions()["version"]


def build(dispatcher: Any, signature: tuple[Any, ...], parameters: dict[str, Any]) -> MachineCode:
    """Compiles for `cpu_level`, and leaves the program's other uses of Numba as they were."""
    from numba.core.compiler_lock import global_compiler_lock

    context = dispatcher.targetctx
    with global_compiler_lock:
        context.refresh()
        usual, context._internal_codegen = context._internal_codegen, _portable_codegen()
        try:
            dispatcher.compile(signature)
        finally:
            context._internal_codegen = usual
    result = dispatcher.overloads[signature]
    if result.library.has_dynamic_globals:
        raise ValueError(f"{dispatcher} holds an address of this process. Pass large tables in.")
    entry = guard(result.fndesc.llvm_cpython_wrapper_name, parameters) + _UNPICKLE
    entry_object = target_machine().emit_object(llvm.parse_assembly(entry))
    module = result.library._final_module
    declared = (
        part.name for part in (*module.functions, *module.global_variables) if part.is_declaration
    )
    return MachineCode(
        [result.library._get_compiled_object(), entry_object],
        [name for name in declared if not name.startswith("llvm.")],
        context.get_env_name(result.fndesc),
        result.environment.consts,
    )


@functools.cache
def _portable_codegen() -> Any:
    from numba.core.codegen import JITCPUCodegen

    class Portable(JITCPUCodegen):
        def _get_host_cpu_name(self) -> str:
            return cpu_level()

        def _get_host_cpu_features(self) -> str:
            return ""

    return Portable("termweight")


def load(code: MachineCode, name: str) -> Callable[..., Any]:
    """A function that runs `code`. Each has an engine to itself, so no symbols can clash."""
    functions = _start_runtime()
    engine = llvm.create_mcjit_compiler(empty := llvm.parse_assembly(""), target_machine())
    engine.remove_module(empty)  # Compiling even that would take half of the time.
    if unknown := [symbol for symbol in code.outside_symbols if not llvm.address_of_symbol(symbol)]:
        raise ImportError(f"{name} needs {', '.join(unknown)}")  # LLVM would end the process.
    for content in code.object_files:
        engine.add_object_file(llvm.ObjectFileRef.from_data(content))
    engine.finalize_object()
    environment = functions.Environment({})
    environment.consts[:] = code.constants
    slot = engine.get_global_value_address(code.environment_symbol)
    ctypes.c_void_p.from_address(slot).value = id(environment)
    entry = engine.get_function_address(ENTRY)
    engine.detach()  # Never freed: an array that the code made calls it when it dies.
    return functions.make_function(sys.modules[__name__], name, "", entry, environment, ())


@functools.cache
def _start_runtime() -> Any:
    """Gives LLVM the addresses that compiled code refers to. Returns Numba's `_dynfunc`."""
    functions, helpers = _module_alone("_dynfunc"), _module_alone("_helperlib")
    memory = _module_alone("core.runtime._nrt_python")
    memory.memsys_use_cpython_allocator()
    for name, address in (functions.c_helpers | helpers.c_helpers).items():
        llvm.add_symbol(f"numba_{name}", address)
    for name, address in memory.c_helpers.items():
        llvm.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)
    objects = {
        f"PyExc_{name}": value
        for name, value in vars(builtins).items()
        if isinstance(value, type) and issubclass(value, BaseException)
    }
    others = {"_Py_NoneStruct": None, "termweight_unpickle": _unpickle}
    for name, value in (objects | others | OBJECTS).items():
        llvm.add_symbol(name, id(value))
    return functions


def _module_alone(name: str) -> Any:
    """A module of Numba, without the packages above it."""
    full_name = f"numba.{name}"
    if full_name in sys.modules:
        return sys.modules[full_name]
    folder = Path(cast(Any, find_spec("numba")).origin).parent.joinpath(*name.split(".")[:-1])
    spec: Any = PathFinder.find_spec(full_name, [str(folder)])
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    sys.modules.pop(full_name, None)  # Or a later `import numba` would not bind it to its package.
    return module

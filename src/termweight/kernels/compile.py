"""The decorators that make kernels. Each loads its machine code on first use, or else compiles."""

import functools
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent import futures
from typing import Any, TypeVar, cast

from termweight.errors import TermweightError
from termweight.kernels.arrays import ArrayType, layout_of
from termweight.kernels.machine.cache import checks_bounds, find, keep, source_stamp
from termweight.kernels.machine.numba_private import (
    INLINED,
    NESTED,
    Deferred,
    MachineCode,
    build,
    load,
)
from termweight.parallel import fork_safe_lock

Function = TypeVar("Function", bound=Callable[..., Any])

DEFINED: list[Callable[..., Any]] = []  # The source of every kernel imported so far.
_loading = fork_safe_lock()


def kernel(function: Function) -> Function:
    """A function that Python calls, by position. Its annotations give its signature.

    Each is int, float, bool, an array type from `arrays`, or a NamedTuple of those.
    """
    DEFINED.append(function)
    source_stamp(function)  # Now, as the files may be edited or upgraded before the first call.
    loaded: Callable[..., Any] | None = None

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal loaded
        if loaded is None:
            with _loading:
                loaded = loaded or _runnable(function)
        return loaded(*arguments)

    return cast(Function, call)


def helper(function: Function, **options: Any) -> Function:
    """A function that only kernels call. It is inlined, and cached as part of its caller.

    It counts no references to its arguments, which would cost more than most helpers' own work,
    so it can neither allocate nor return an array.
    """
    return cast(Function, Deferred(lambda: _dispatcher(function, **INLINED, **options)))


def nested(whole_kernel: Function) -> Function:
    """A kernel as another kernel calls it. Unlike a helper, it may allocate and return arrays."""

    def define() -> Any:
        dispatcher, signature = _prepared(vars(whole_kernel)["__wrapped__"], **NESTED)
        dispatcher.compile(signature)
        dispatcher.disable_compile()  # Or it would be again for an array that is writable.
        return dispatcher

    return cast(Function, Deferred(define))


def summing_helper(function: Function) -> Function:
    """A helper that may add in any order, without which it could not use vector instructions."""
    return helper(function, fastmath={"reassoc", "contract"}, error_model="numpy")


def compile_kernel(function: Callable[..., Any]) -> MachineCode:
    def work() -> MachineCode:
        return build(*_prepared(function), _parameters(function))

    with _loading:
        if threading.current_thread() is not threading.main_thread():
            return work()
        # Ctrl-C goes to the main thread, where LLVM's callbacks would swallow it.
        with futures.ThreadPoolExecutor(1) as other_thread:
            return other_thread.submit(work).result()


def _runnable(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return load(_code_of(function), function.__name__)
    except (AttributeError, ImportError) as change:  # In the private parts of a later Numba.
        dispatcher, signature = _prepared(function)
        compiled = dispatcher.compile(signature)
        warnings.warn(
            f"termweight cannot keep compiled kernels with this Numba ({change}), so every run "
            "compiles. Upgrade termweight, or install an earlier Numba.",
            stacklevel=1,
        )
        return compiled


def _code_of(function: Callable[..., Any]) -> MachineCode:
    if found := find(function):
        return found[1]
    _explain_the_wait()
    code = compile_kernel(function)
    keep(function, code)
    return code


@functools.cache
def _explain_the_wait() -> None:
    print("termweight: compiling kernels; later runs use the cache.", file=sys.stderr)


def _parameters(function: Callable[..., Any]) -> dict[str, Any]:
    return {name: hint for name, hint in function.__annotations__.items() if name != "return"}


def _prepared(function: Callable[..., Any], **options: Any) -> tuple[Any, tuple[Any, ...]]:
    """Numba's dispatcher for a kernel, and the signature to compile it with."""
    dispatcher = _dispatcher(function, nogil=True, boundscheck=checks_bounds(), **options)
    return dispatcher, tuple(map(_numba_type, _parameters(function).values()))


def _dispatcher(function: Callable[..., Any], **options: Any) -> Any:
    import numba

    if vars(numba.config)["DISABLE_JIT"]:
        raise TermweightError(
            "NUMBA_DISABLE_JIT is set, but termweight's kernels run only as machine code. "
            "Run `termweight compile` once without it."
        )
    options["no_cfunc_wrapper"] = True
    return numba.njit(**options)(function)


def _numba_type(hint: Any) -> Any:
    import numba

    layout = layout_of(hint)
    if isinstance(layout, dict):
        return numba.types.NamedTuple(list(map(_numba_type, layout.values())), hint)
    if isinstance(layout, ArrayType):
        element = numba.from_dtype(layout.dtype)
        return numba.types.Array(element, layout.dimensions, "C", readonly=not layout.writable)
    return {int: numba.int64, float: numba.float64, bool: numba.boolean}[layout]

from collections.abc import Callable
from typing import Any, Self, SupportsIndex, TypeAlias

VERSION: str

class Device:
    def __new__(cls, name: str | None, /) -> Self: ...
    def _wait(self) -> None: ...
    def _describe(self) -> tuple[str, str, bool, bool]:
        """The name, the model, whether it is a GPU, and whether its memory is the host's."""

class Queue:
    """`stream` is a CUDA stream as DLPack numbers them, which `owner` keeps alive, or 0 off CUDA."""

    def __new__(cls, device: Device, stream: int, owner: object, must_wait: bool, /) -> Self: ...

class View:
    """Zeros if it is given a shape. Else the array's own memory, and `type` counts only for a struct."""

    def __new__(cls, array: object, queue: Queue, type: int, /) -> Self: ...
    def _describe(self) -> tuple[tuple[int, ...], int, Any]:
        """The shape, the type and the device."""
    def _copy_from(self, source: View, /) -> None: ...
    def _export(self, stream: int, versioned: bool, cuda_device: int, /) -> object: ...

Span: TypeAlias = SupportsIndex | range

class Launcher:
    """A league has no dimensions. A parameter is its name, its role, its type and its size.

    A call goes to `_run` with that queue, or to a subclass's `_call` if there is none or it has keywords.
    """

    def __new__(
        cls,
        name: str,
        entry: int,
        dimensions: int,
        parameters: tuple[tuple[str, int, int, int], ...],
        queue: Queue | None,
        /,
    ) -> Self: ...
    def __call__(
        self,
        over: Span | tuple[Span, ...],
        /,
        *arguments: Any,
        device: str | Device | None = None,
        **named: Any,
    ) -> Any: ...
    def _run(self, queue: Queue, range_and_arguments: tuple[object, ...], /) -> Any: ...

class Solver:
    def __new__(cls, queue: Queue, /, *views_and_options: object) -> Self: ...
    def solve(self, b: View, x: View, /) -> tuple[tuple[str, int, float, str, str, str], str | None]: ...
    def precondition(self, r: View, z: View, /) -> None: ...
    def refresh(self) -> None: ...

def connect(
    exception_for: Callable[[int], type[Exception]],
    queue_for: Callable[[Any], Queue | None],
    steady_types: set[type],
    /,
) -> None: ...
def struct_type(name: str, size: int, alignment: int, /) -> int: ...
def device_counts() -> dict[str, int]: ...

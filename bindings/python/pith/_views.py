"""Pith's own arrays."""

from collections.abc import Sequence
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _devices, _native, _types
from ._devices import Device


class View(_native.View):
    """An array on a device. `pith.zeros`, `pith.array` and `pith.view` make one.

    On the host or on CUDA, `numpy.from_dlpack`, `cupy.from_dlpack` or `torch.from_dlpack` shares its memory.
    """

    shape: tuple[int, ...]
    dtype: _types.DType
    device: Device

    @classmethod
    def _make(cls, source: object, queue: _native.Queue, dtype: _types.DType | None) -> Self:
        made = cls(source, queue, 0 if dtype is None else _types.code_of(dtype))
        made.shape, code, made.device = made._describe()
        made.dtype = _types.SCALARS[code - 1] if dtype is None else dtype
        return made

    def assign(self, source: Any) -> None:
        """Copies from an array of the same type and shape, wherever it is, and waits."""
        self._copy_from(view(source))

    def numpy(self) -> NDArray[Any]:
        """A copy on the host."""
        copy = np.empty(self.shape, self.dtype)
        view(copy).assign(self)
        return copy

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        is_shared = self.device.host_memory and not self.dtype.names
        if copy is False and not is_shared:
            raise ValueError(f"this view on {self.device.name} cannot reach NumPy without a copy")
        shared: Any = self
        found = np.from_dlpack(shared).view(self.dtype) if is_shared and not copy else self.numpy()
        return np.asarray(found, dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        if not self.device.host_memory and self.device._cuda_index < 0:
            raise BufferError(f"a view on {self.device.name} cannot be shared; its numpy() makes a copy")
        return (1, 0) if self.device.host_memory else (2, self.device._cuda_index)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        own = self.__dlpack_device__()
        if copy or (dl_device is not None and tuple(dl_device) != own):
            raise BufferError("a view is shared where it is; pith.array makes a copy")
        versioned = max_version is not None and max_version[0] >= 1
        return self._export(stream or _devices.LEGACY_STREAM, versioned, self.device._cuda_index)

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<pith.View {self.shape} of {self.dtype} on {self.device.name}>"


def view(array: Any) -> View:
    """The array's own memory. Kernels also take the array itself, but a view costs them less to read."""
    if isinstance(array, View):
        return array
    queue = _devices.queue_for(array) or _devices.device("openmp")._queue
    return View._make(array, queue, array.dtype if isinstance(array, np.ndarray) else None)


def zeros(
    shape: SupportsIndex | Sequence[SupportsIndex],
    dtype: DTypeLike = np.float64,
    device: str | Device | None = None,
) -> View:
    """A new view, by default on the fastest device."""
    extents = tuple(shape) if isinstance(shape, Sequence) else (shape,)
    return View._make(extents, _devices.device(device)._queue, np.dtype(dtype))


def array(source: Any, device: str | Device | None = None) -> View:
    """A row-major copy of an array or a list, by default on the fastest device."""
    is_foreign = isinstance(source, View) or (
        hasattr(source, "__dlpack__") and not isinstance(source, np.ndarray)
    )
    original = view(source if is_foreign else np.require(source, requirements=["C", "A"]))
    made = zeros(original.shape, original.dtype, device)
    made.assign(original)
    return made

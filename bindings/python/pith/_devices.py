"""Devices, and the queue on which an array's work must run."""

import functools
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native

LEGACY_STREAM = 1  # CUDA's default one, as DLPack numbers it
PER_THREAD_STREAM = 2
ON_CUDA = (2, 13)  # DLPack's places for device and managed memory
MOST_STREAMS = 64


class Device(_native.Device):
    """Where views live and kernels run. `pith.device` gives one."""

    def __init__(self, _: str | None, /) -> None:
        self.name, self.model, self.is_gpu, self.host_memory = self._describe()
        self._cuda_index = int(self.name[5:]) if self.name.startswith("cuda:") else -1
        stream = LEGACY_STREAM if self._cuda_index >= 0 else 0
        self._queue = _native.Queue(self, stream, None, False)
        self._waiting_queue = _native.Queue(self, stream, None, True)
        self._queues = {0: self._queue, LEGACY_STREAM: self._queue, PER_THREAD_STREAM: self._waiting_queue}

    def wait(self) -> None:
        """Waits for the device's work, raises if any failed, and lets go of the arrays that it used."""
        self._wait()

    def __repr__(self) -> str:
        return f"<pith.Device {self.name}: {self.model}>"

    def _queue_on(self, stream: int, owner: object) -> _native.Queue:
        queue = self._queues.get(stream)
        if queue is None:
            if len(self._queues) > MOST_STREAMS:
                self._queues = {key: kept for key, kept in self._queues.items() if key <= PER_THREAD_STREAM}
            queue = self._queues[stream] = _native.Queue(self, stream, owner, False)
        return queue


_opened: dict[str | None, Device] = {}
_lock = threading.Lock()


def device(name: str | Device | None = None) -> Device:
    """The one of that name, such as "openmp" or "cuda:1"; by default PITH_DEVICE, or else the fastest."""
    if isinstance(name, Device):
        return name
    if name not in _opened:
        with _lock:
            made = Device(name)
            _opened[name] = _opened.setdefault(made.name, made)
    return _opened[name]


def devices() -> list[str]:
    """The names of all that are present."""
    counts = _native.device_counts().items()
    return [f"{name}:{k}" if name in ("cuda", "opencl") else name for name, n in counts for k in range(n)]


@functools.cache
def _cuda(index: int) -> Device:
    return device(f"cuda:{index}")


def _of_cupy(array: Any) -> _native.Queue:
    index = array.data.device_id
    stream = sys.modules["cupy"].cuda.get_current_stream(index)
    return _cuda(index)._queue_on(stream.ptr, stream)


def _of_torch(tensor: Any) -> _native.Queue | None:
    """PyTorch's public call takes as long as a launch. It never destroys a stream, so that needs no owner."""
    if not tensor.is_cuda:
        return None
    index = tensor.get_device()
    return _cuda(index)._queue_on(sys.modules["torch"]._C._cuda_getCurrentRawStream(index), None)


def _of_another_library(array: Any) -> _native.Queue | None:
    if hasattr(array, "__dlpack_device__"):
        place, index = array.__dlpack_device__()
        return _cuda(index)._waiting_queue if place in ON_CUDA else None
    try:
        memoryview(array).release()
    except TypeError:
        raise TypeError(f"an array is needed, such as NumPy's, not a {type(array).__name__}") from None
    return None


_finders: dict[type, Callable[[Any], _native.Queue | None]] = {}
# A CuPy array keeps its memory and its type for life, and its shape decides its strides. A tensor need not.
steady_types: set[type] = set()


def queue_for(array: Any) -> _native.Queue | None:
    """That of the current stream in the array's library; None if the array is on the host."""
    kind = type(array)
    if kind is np.ndarray:
        return None
    if kind not in _finders:
        libraries = {base.__module__.partition(".")[0] for base in kind.__mro__}
        _finders[kind] = (
            _of_cupy if "cupy" in libraries else _of_torch if "torch" in libraries else _of_another_library
        )
        if "cupy" in libraries:
            steady_types.add(kind)
    return _finders[kind](array)

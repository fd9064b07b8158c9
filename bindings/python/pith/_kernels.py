"""Kernels as Python's functions."""

import inspect
import keyword
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from . import _build, _devices, _native, _types
from ._devices import Device
from ._views import View

VALUE, READ, WRITTEN, RESULT = range(4)  # as the extension numbers them

Converter = Callable[[Any], Any]


class League(NamedTuple):
    """The range of a team's kernel. The size and the lanes are wishes, and 0 leaves either to Pith."""

    teams: int
    size: int = 0
    lanes: int = 1


def _dtype(parameter: Any) -> _types.DType:
    if parameter["mode"] == "SCRATCH":
        return np.dtype(np.int64)
    return _types.named_layout(parameter["type_name"], parameter["type"])


def _is_plain(parameter: Any) -> bool:
    """Whether the extension converts it by itself."""
    return _dtype(parameter) in _types.SCALARS and not parameter["elements"]


def _definition(parameter: Any) -> tuple[str, int, int, int]:
    dtype = _dtype(parameter)
    if _build.is_view(parameter):
        return parameter["name"], READ if parameter["mode"] == "IN" else WRITTEN, _types.code_of(dtype), 0
    code = _types.code_of(dtype) if _is_plain(parameter) else 0
    role = VALUE if _build.is_value(parameter) else RESULT
    return parameter["name"], role, code, dtype.itemsize * (parameter["elements"] or 1)


def _fields(given: Any, names: Sequence[str], whole: str) -> list[Any]:
    """From a mapping, a tuple in their order, or any object with those attributes."""
    if isinstance(given, np.void):
        given = [given[name] for name in given.dtype.names or ()]
    if isinstance(given, tuple | list):
        if len(given) != len(names):
            raise TypeError(f"'{whole}' has {len(names)} fields, not {len(given)}")
        return list(given)
    try:
        return [given[name] if isinstance(given, Mapping) else getattr(given, name) for name in names]
    except (KeyError, AttributeError) as error:
        raise TypeError(f"'{whole}' needs the fields {', '.join(names)}") from error


def _argument_converter(parameter: Any) -> Converter:
    dtype, name = _dtype(parameter), parameter["name"]

    def packed(given: Any) -> bytes:
        return np.array(tuple(_fields(given, dtype.names, name)) if dtype.names else given, dtype).tobytes()

    def of_structs(given: Any) -> Any:
        if not isinstance(given, np.ndarray | View) or given.dtype != dtype:
            raise TypeError(f"'{name}' must be a NumPy array or a view of {dtype}")
        return (
            given if isinstance(given, View) else View._make(given, _devices.device("openmp")._queue, dtype)
        )

    if _build.is_view(parameter) and dtype.names:
        return of_structs
    return (lambda given: given) if _build.is_view(parameter) or _is_plain(parameter) else packed


def _result_converter(parameter: Any) -> Converter:
    dtype = _dtype(parameter)

    def unpacked(raw: bytes) -> Any:
        found = np.frombuffer(bytearray(raw), dtype)
        return found if parameter["elements"] else found[0] if dtype.names else found[0].item()

    return (lambda found: found) if _is_plain(parameter) else unpacked


def _default_queue(parameters: Sequence[Any]) -> _native.Queue:
    return _devices.device("openmp" if any(map(_build.is_view, parameters)) else None)._queue


class Kernel(_native.Launcher):
    """A call takes the range and then the parameters, but for the reducers, which it returns.

    It runs where its arrays are, and on CUDA in their library's current stream. `device` chooses among the
    CPU's back ends, or for a kernel that has no arrays.
    """

    def __new__(cls, build: _build.Build, described: Any) -> Self:
        name, everything = described["name"], described["parameters"]
        is_plain = all(
            "views" not in p and (_is_plain(p) or (_build.is_view(p) and not _dtype(p).names))
            for p in everything
        )
        queue = _default_queue(everything) if is_plain else None
        definitions = tuple(map(_definition, everything))
        return super().__new__(cls, name, build.entry(name), described["dimensions"], definitions, queue)

    def __init__(self, _: _build.Build, described: Any) -> None:
        self.__name__: str = described["name"]
        everything = described["parameters"]
        results = [p for p in everything if not _build.is_value(p) and not _build.is_view(p)]
        self._groups = {
            name: group for name, group in _build.groups_of(described).items() if group[0] not in results
        }
        self._arguments = [_argument_converter(p) for p in everything if p not in results]
        self._results = [_result_converter(p) for p in results]
        self._queue = _default_queue(everything)
        names = [name + "_" * (keyword.iskeyword(name) or name == "device") for name in self._groups]
        self._signature = inspect.Signature(
            [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
        )
        returned = ", ".join(p["name"] for p in results) or "None"
        self.__doc__ = f"{self.__name__}({', '.join(['range', *names])}) -> {returned}"

    def _call(
        self, over: object, /, *arguments: Any, device: str | Device | None = None, **named: Any
    ) -> Any:
        queue = self._queue if device is None else _devices.device(device)._queue
        flat = []
        for (name, group), given in zip(
            self._groups.items(), self._signature.bind(*arguments, **named).args, strict=True
        ):
            fields = [p["name"].partition(".")[2] for p in group]
            flat += _fields(given, fields, name) if "views" in group[0] else [given]
        converted = (convert(given) for convert, given in zip(self._arguments, flat, strict=True))
        found = self._run(queue, (over, *converted))
        if len(self._results) > 1:
            return tuple(convert(each) for convert, each in zip(self._results, found, strict=True))
        return self._results[0](found) if self._results else None

    def __repr__(self) -> str:
        return f"<pith.Kernel {self.__doc__}>"


class Kernels:
    """Has each kernel as an attribute. `dtypes` has the structs that they take, by name."""

    def __init__(self, build: _build.Build) -> None:
        self._headers = build.headers
        every = (p for kernel in build.kernels for p in kernel["parameters"])
        self.dtypes = {p["type_name"]: _dtype(p) for p in every if _dtype(p).names}
        self._names = [kernel["name"] for kernel in build.kernels]
        vars(self).update({kernel["name"]: Kernel(build, kernel) for kernel in build.kernels})

    def __getattr__(self, name: str) -> Kernel:
        raise AttributeError(
            f"there is no kernel '{name}', only {', '.join(vars(self).get('_names', ())) or 'none'}"
        )


_compiled: dict[tuple[str | None, ...], Kernels] = {}


def compile(text: str, flags: Sequence[str] = ()) -> Kernels:
    """Builds the text of a kernel file for every device, with $CC and its `flags`, such as ["-DN=4"].

    The result is kept, on disk too, until the text or a header that it includes changes.
    """
    if isinstance(flags, str):
        raise TypeError("flags must be a list of strings, not one string")
    key = (text, os.environ.get("CC"), *_build.search_path(), *flags)
    if key not in _compiled or not _build.is_fresh(_compiled[key]._headers):
        _compiled[key] = Kernels(_build.build(text.removeprefix("\ufeff"), flags))
    return _compiled[key]

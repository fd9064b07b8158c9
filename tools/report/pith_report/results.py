"""Result files as typed records. The `pith` command has checked them, and folded their repeats."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

Json = Mapping[str, Any]
Value = float | str
PITH = "pith"


class Verdict(Enum):
    FAIL = "FAIL"
    PASS = "PASS"
    UNCHECKED = "UNCHECKED"


@dataclass(frozen=True)
class Machine:
    """A computer, and the build that ran on it."""

    cpu: str
    cores: int
    system: str
    compiler: str
    version: str
    commit: str
    memory_bytes: float = field(compare=False)  # a virtual machine's varies from boot to boot


@dataclass(frozen=True)
class Series:
    """One implementation on one device with one thread count."""

    machine: Machine
    backend: str
    device: str
    units: int  # threads or multiprocessors; 0 if the file does not say
    implementation: str = PITH

    @property
    def hardware(self) -> tuple[str, int, str, str, int]:
        """Equal for series that have the same limits, whatever the build."""
        return self.machine.cpu, self.machine.cores, self.backend, self.device, self.units


@dataclass(frozen=True)
class Case:
    """A workload with its parameters. Only equal cases are ever compared."""

    workload: str
    params: tuple[tuple[str, Value], ...]

    @property
    def family(self) -> tuple[str, Value]:
        """The workload and its variant, at any size."""
        return self.workload, dict(self.params).get("variant", "")


@dataclass(frozen=True)
class Timing:
    median: float
    least: float
    most: float
    repetitions: int


@dataclass(frozen=True, eq=False)
class Run:
    series: Series
    case: Case
    verdict: Verdict
    timing: Timing | None  # None exactly if it failed
    reason: str
    version: str  # of a peer
    target: str
    bytes: float
    operations: float
    bound: str
    precision: str
    fits_in_cache: bool
    crosses_link: bool  # it times copies to and from the host, which the device's bandwidth does not limit

    @property
    def verified(self) -> bool:
        return self.verdict is Verdict.PASS

    @property
    def seconds(self) -> float:
        if not self.timing:
            raise ValueError("a failed run has no time")
        return self.timing.median


@dataclass(frozen=True)
class Limits:
    """Per second; 0 if not measured."""

    bytes: float
    f32: float
    f64: float


@dataclass(frozen=True)
class Omission:
    """Something that was not measured, and why."""

    implementation: str
    workload: str
    backend: str
    reason: str


@dataclass(frozen=True)
class ResultFile:
    name: str
    machine: Machine
    date: str
    complete: bool
    runs: list[Run]
    limits: dict[Series, Limits]
    missing: list[Omission]
    not_comparable: list[Omission]
    skipped: list[Omission]


def printable(text: str) -> str:
    """Spells out the characters that XML forbids or that would reorder a line."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def _text(source: Json, key: str) -> str:
    return printable(source.get(key) or "")


def _amount(source: Json, key: str) -> float:
    return float(source.get(key) or 0)


def _series(machine: Machine, name: Json) -> Series:
    backend, device, implementation = (_text(name, key) for key in ("backend", "device", "implementation"))
    return Series(machine, backend, device, name["compute_units"], implementation)


def _timing(entry: Json) -> Timing:
    seconds = entry["seconds"]
    median = _amount(seconds, "median")
    repetitions = int(_amount(entry, "repetitions"))
    return Timing(median, _amount(seconds, "min") or median, _amount(seconds, "max") or median, repetitions)


def _run(machine: Machine, run: Json) -> Run:
    entry = run["result"]
    verdict = Verdict[entry["verdict"]]
    params = tuple(
        (printable(name), printable(value) if isinstance(value, str) else float(value))
        for name, value in sorted(entry["params"].items())
    )
    return Run(
        series=_series(machine, run["series"]),
        case=Case(_text(entry, "workload"), params),
        verdict=verdict,
        timing=None if verdict is Verdict.FAIL else _timing(entry),
        reason=_text(entry, "reason"),
        version=_text(entry, "implementation_version"),
        target=_text(entry, "target"),
        bytes=_amount(entry, "bytes"),
        operations=_amount(entry, "operations"),
        bound=_text(entry, "bound"),
        precision=_text(entry, "precision"),
        fits_in_cache=bool(entry.get("fits_in_cache")),
        crosses_link=bool(entry.get("phases")),
    )


def _omissions(document: Json, key: str) -> list[Omission]:
    members = ("implementation", "workload", "backend", "reason")
    return [Omission(*(_text(entry, member) for member in members)) for entry in document.get(key) or []]


def read(file: Json) -> ResultFile:
    document = file["document"]
    about = document.get("machine") or {}
    machine = Machine(
        cpu=_text(about, "cpu"),
        cores=int(_amount(about, "cores")),
        system=_text(about, "system"),
        compiler=_text(about, "compiler"),
        version=_text(about, "version"),
        commit=_text(about, "commit"),
        memory_bytes=_amount(about, "memory_bytes"),
    )
    return ResultFile(
        name=_text(file, "name"),
        machine=machine,
        date=_text(about, "date")[:10],
        complete=document.get("complete") is not False,
        runs=[_run(machine, run) for run in file["runs"]],
        limits={
            _series(machine, entry["series"]): Limits(
                *(_amount(entry, f"{of}_per_second") for of in ("bytes", "f32", "f64"))
            )
            for entry in document.get("limits") or []
        },
        missing=_omissions(document, "missing"),
        not_comparable=_omissions(document, "not_comparable"),
        skipped=_omissions(document, "skipped"),
    )

"""Turns the text of kernels into a loaded library, through a cache."""

import contextlib
import ctypes
import hashlib
import json
import os
import re
import shlex
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._errors import CompileError

PREFIX = Path(__file__).parent
BUILD_STEP = PREFIX / "bin" / "pith-kernels"
MOST_ENTRIES = 256
FILE_NAME = "<kernels>"

Stamp = list[int] | None


def _stamp(path: str | Path) -> Stamp:
    try:
        facts = Path(path).stat()
    except OSError:
        return None
    return [facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size]


@dataclass(frozen=True)
class Build:
    library: ctypes.CDLL
    kernels: list[Any]  # as the build step describes them
    headers: dict[str, Stamp]  # as they were, but for installed ones, which only a load looks at

    def entry(self, name: str) -> int:
        return ctypes.cast(self.library[f"pith_python_{name}"], ctypes.c_void_p).value or 0


def is_fresh(headers: dict[str, Stamp]) -> bool:
    return all(_stamp(path) == stamp for path, stamp in headers.items())


def search_path() -> tuple[str | None, ...]:
    """What decides which headers are found, besides the flags."""
    return os.getcwd(), os.environ.get("CPATH"), os.environ.get("C_INCLUDE_PATH")  # noqa: PTH109


def is_value(parameter: Any) -> bool:
    return parameter["mode"] in ("VALUE", "FIXED", "SCRATCH")


def is_view(parameter: Any) -> bool:
    return parameter["mode"] in ("IN", "OUT", "INOUT", "SCATTER")


def groups_of(kernel: Any) -> dict[str, list[Any]]:
    """Each of a launcher's own parameters, which for a struct of views are several."""
    groups: dict[str, list[Any]] = {}
    for parameter in kernel["parameters"]:
        groups.setdefault(parameter["name"].partition(".")[0], []).append(parameter)
    return groups


def _entry(kernel: Any) -> str:
    """It takes a pointer for each parameter, so that one function in the extension can call any kernel."""
    passed = ["pith_on", "*pith_over"]
    for group in groups_of(kernel).values():
        fields = []
        for parameter in group:
            kind = "pith_index" if parameter["mode"] == "SCRATCH" else parameter["type_name"]
            address = f"pith_given[{kernel['parameters'].index(parameter)}]"
            fields.append(f"*({kind} *){address}" if is_value(parameter) else address)
        passed.append(
            f"({group[0]['views']}_views){{{', '.join(fields)}}}" if "views" in group[0] else fields[0]
        )
    return (
        f"pith_status pith_python_{kernel['name']}"
        "(pith_queue *pith_on, const pith_policy *pith_over, void *const *pith_given)\n"
        f"{{ return {kernel['name']}({', '.join(passed)}); }}\n"
    )


def _run(command: Sequence[str | Path], text: str) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == 0:
        return
    lines = dict(enumerate(text.split("\n"), 1))

    def quoted(found: re.Match[str]) -> str:
        return f"line {found[1]}: {found[2]}\n    {lines.get(int(found[1]), '').strip()}"

    told = re.sub(
        r"(?m)^(In file included| +from|pith-kernels: the kernel file).*\n| +\d* \|.*\n", "", done.stderr
    )
    raise CompileError(re.sub(rf"{FILE_NAME}:(\d+)(?::\d+)?: (.*)", quoted, told).strip())


def _make(folder: Path, text: str, compiler: Sequence[str]) -> None:
    """Leaves one library, whose name is its contents' own, and `build.json`."""
    source, unit, entries, rule = (folder / name for name in ("text.h", "unit.o", "entries.c", "rule"))
    source.write_text(f'#include <pith/kernel.h>\n#line 1 "{FILE_NAME}"\n{text}\n', encoding="utf-8")
    compiler = [*compiler, "-fPIC", "-I.", f"-I{PREFIX / 'include'}"]
    outputs: list[str | Path] = ["-o", unit, "--depfile", rule, "--interface", folder / "build.json"]
    _run([BUILD_STEP, source, *outputs, "--", *compiler], text)
    kernels = json.loads((folder / "build.json").read_text())["kernels"]
    entries.write_text('#include "text.h"\n' + "".join(map(_entry, kernels)))
    runtime = min((PREFIX / "lib").glob("libpith.so.*"))
    _run(
        [
            *compiler,
            "-fno-fast-math",
            "-w",
            "-shared",
            entries,
            unit,
            runtime,
            "-lm",
            "-o",
            folder / "library",
        ],
        text,
    )

    named = (
        re.sub(r"\\(.)|\$(\$)", r"\1\2", word) for word in re.findall(r"(?:\\.|[^\s\\])+", rule.read_text())
    )
    paths = {Path(name).resolve() for name in named if not name.endswith(":") and name != FILE_NAME}
    headers = {str(path): _stamp(path) for path in paths if not path.is_relative_to(folder.resolve())}
    digest = hashlib.sha256((folder / "library").read_bytes()).hexdigest()
    (folder / "library").rename(folder / f"{digest}.so")
    (folder / "build.json").write_text(json.dumps({"kernels": kernels, "headers": headers, "digest": digest}))
    for file in (source, unit, entries, rule):
        file.unlink()


def _load(folder: Path) -> Build:
    facts = json.loads((folder / "build.json").read_text())
    library = folder / f"{facts['digest']}.so"
    if hashlib.sha256(library.read_bytes()).hexdigest() != facts["digest"] or not is_fresh(facts["headers"]):
        raise ValueError("the build is damaged, or a header has changed")
    installed = (f"{(PREFIX / 'include').resolve()}/", "/usr/lib/", "/usr/include/")
    watched = {path: stamp for path, stamp in facts["headers"].items() if not path.startswith(installed)}
    return Build(ctypes.CDLL(str(library)), facts["kernels"], watched)


def _cache() -> Path | None:
    """Beside the library's own cache, and trusted by its rules."""
    named = os.environ.get("PITH_CACHE_DIR")
    with contextlib.suppress(OSError, RuntimeError):
        base = Path(
            named or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pith")
        ).absolute()
        is_own = named or next(p for p in (base, *base.parents) if p.exists()).stat().st_uid == os.geteuid()
        if is_own and os.environ.get("PITH_CACHE_MAX_MIB") != "0":
            folder = base / f"python-{os.geteuid()}"
            folder.mkdir(0o700, parents=True, exist_ok=True)
            facts = folder.lstat()
            if stat.S_ISDIR(facts.st_mode) and facts.st_uid == os.geteuid() and not facts.st_mode & 0o022:
                return folder
    return None


def _keep(made: Path, entry: Path) -> None:
    """An entry appears whole, and the least recently used go."""
    shutil.rmtree(entry, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=entry.parent) as part:
        Path(shutil.copytree(made, Path(part, "entry"))).rename(entry)
    for old in sorted(entry.parent.glob("?" * 64), key=lambda path: -path.stat().st_mtime)[MOST_ENTRIES:]:
        shutil.rmtree(old)


def build(text: str, flags: Sequence[str]) -> Build:
    compiler = [*shlex.split(os.environ.get("CC") or "cc"), *flags]
    program = shutil.which(compiler[0])
    if not program:
        raise CompileError(
            f"kernels need gcc or clang, but there is no '{compiler[0]}'; install one, or set CC"
        )
    place = search_path() if flags or "include" in text else None
    identity = json.dumps([text, compiler, place, _stamp(program), _stamp(BUILD_STEP)])
    cache = _cache()
    entry = cache and cache / hashlib.sha256(identity.encode()).hexdigest()
    with contextlib.suppress(OSError, ValueError, KeyError):
        if entry:
            os.utime(entry)
            return _load(entry)
    with tempfile.TemporaryDirectory(prefix="pith-") as folder:
        _make(Path(folder), text, compiler)
        with contextlib.suppress(OSError):
            if entry:
                _keep(Path(folder), entry)
        return _load(Path(folder))

"""The grid of a random loop kernel, its views, and subscripts and conditions that are safe in every launch.

After the opening lines of a body, each of `cell` lies within its extent in `grid`, and no other iteration has
the same cell. Whatever else becomes a subscript goes through `within` or stands under `inside`, which hold
for any value of any integer type. A method that returns an expression may first write lines that it needs.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from loop_kernel import Axis, Element, Extent, LoopKernel, Number, View

T = TypeVar("T")

SIGNED = ["pith_index", "pith_index", "int"]
INTEGERS = [*SIGNED, *SIGNED, "unsigned", "size_t"]
NARROW = ["int8_t", "uint8_t", "int16_t", "uint16_t", "int", "unsigned", "size_t"]
ORIGINS = [0, 1, 5, -1, -7, -40, 120, -(2**31) - 9, 2**31 - 20, 2**32 - 3, -(2**40)]
SHIFTS = [0, 1, -1, 2, -5, 40, -301, 2**32, -(2**40)]
LIMITS = {
    "int": [-(2**31), -(2**31) + 1, 2**31 - 1, 2**31 - 2, -1, 0, 2, 20, 65],
    "pith_index": [2**63 - 1, 2**63 - 2, -(2**63) + 1, -(2**31), 2**31, 2**32 + 3, -1, 2, 20, 65],
}


def grouped(text: str) -> str:
    """`text` as an operand."""
    depth = 0
    for letter in text:
        depth += (letter in "([") - (letter in ")]")
        if depth == 0 and letter == " ":
            return f"({text})"
    return text


def flat(subscripts: Sequence[str], extents: Sequence[Extent]) -> str:
    text = subscripts[0]
    for subscript, extent in zip(subscripts[1:], extents[1:], strict=True):
        text = f"{grouped(text)} * {extent} + {grouped(subscript)}"
    return text


class Subscripts:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.kernel = LoopKernel(seed, f"k{seed}")
        self.depth, self.names = 1, 0
        self.cell: list[str] = []
        self.grid: list[Extent] = []
        self.ranked = self.pick(0, 0, 0, 0.5, 1, 1)  # the chance that a view is reached by PITH_AT
        self.grouped = self.chance(0.12)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    # ---- Text ----

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def write(self, *lines: str) -> None:
        self.kernel.body += ["    " * self.depth + line for line in lines]

    @contextmanager
    def block(self, head: str = "", tail: str = "") -> Iterator[None]:
        self.write(f"{head} {{".lstrip())
        self.depth += 1
        yield
        self.depth -= 1
        self.write("}" + tail)

    def let(self, of: str, value: str, stem: str = "t") -> str:
        name = self.fresh(stem)
        self.write(f"{of} {name} = {value};")
        return name

    def helper(self, result: str, stem: str, parameters: str, *lines: str) -> str:
        name = self.fresh(f"{self.kernel.name}_{stem}")
        body = "".join(f"    {line}\n" for line in lines)
        self.kernel.helpers[name] = f"static inline {result} {name}({parameters})\n{{\n{body}}}"
        return name

    # ---- Parameters ----

    def number(self, name: str, of: str, draw: Callable[[bool], int] | None, mode: str = "VALUE") -> str:
        if all(number.name != name for number in self.kernel.numbers):
            self.kernel.numbers.append(Number(name, mode, of, draw))
        return name

    def one_of(self, name: str, of: str, values: Sequence[int]) -> str:
        return self.number(name, of, lambda _: self.random.choice(values))

    def view(self, mode: str, element: Element, extents: Sequence[Extent], stem: str = "a") -> View:
        view = View(self.fresh(stem), mode, element, list(extents), self.chance(self.ranked), self.grouped)
        self.kernel.views.append(view)
        return view

    def integers(self, element: Element, extents: Sequence[Extent], low: int, high: Extent) -> View:
        """An input that holds whole numbers from `low` to `high`."""
        view = self.view("IN", element, extents, "d")
        view.fill, view.low, view.high = "WHOLE", low, high
        return view

    def at(self, view: View, subscripts: Sequence[str]) -> str:
        if view.ranked:
            return f"PITH_AT({view.path}, {', '.join(subscripts)})"
        return f"{view.path}[{flat(subscripts, view.extents)}]"

    def row(self, view: View, leading: Sequence[str]) -> Callable[[str], str]:
        """Subscripts the last dimension, at times through a pointer to the row."""
        if view.ranked or not leading or self.chance(0.6):
            return lambda last: self.at(view, [*leading, last])
        start = f"{view.path} + {grouped(flat(leading, view.extents[:-1]))} * {view.extents[-1]}"
        pointer = self.let(f"{'const ' * (view.mode == 'IN')}{view.element.name} *const", start, "row")
        return lambda last: f"{pointer}[{last}]"

    # ---- The opening lines ----

    def open_grid(self, rank: int, margin: int = 0) -> None:
        """With a `margin`, the cell is at least that far from every edge."""
        of = self.pick(*SIGNED)
        sizes = [self.number(f"n{index}", of, None) for index in "ijkl"[:rank]]
        self.grid = [Extent(size) for size in sizes]
        if rank in (2, 3) and not margin and self.chance(0.15):
            self.open_flat(sizes)
            return
        unusual = self.chance(0.35)
        for index, size in zip("ijkl", sizes, strict=False):
            origin = self.one_of(f"{index}0", "pith_index", ORIGINS) if unusual and self.chance(0.4) else ""
            guarded = unusual and not margin and self.chance(0.35)
            self.kernel.axes.append(Axis(index, [size], origin, guarded, margin))
            cell = index
            if origin or (unusual and self.chance(0.4)):
                value = f"{index} - {origin}" if origin else index
                cell = self.let(f"const {self.pick(*INTEGERS)}", value, index)
            if guarded:
                outside = self.pick(f"{cell} < 0 || {cell} >= {size}", f"!({self.inside(cell, size)})")
                self.write(f"if ({outside}) return;")
            self.cell.append(cell)

    def open_flat(self, sizes: list[str]) -> None:
        self.kernel.axes.append(Axis("i", sizes))
        of, last = f"const {self.pick(*INTEGERS)}", sizes[-1]
        values = [f"i / {last}", self.pick(f"i % {last}", f"i % {last}", f"i - i / {last} * {last}")]
        if len(sizes) == 3:
            plane = self.pick(f"i / ({sizes[1]} * {last})", f"i / {last} / {sizes[1]}")
            values[:1] = [plane, f"i / {last} % {sizes[1]}"]
        self.cell = [self.let(of, value, "c") for value in values]

    # ---- Subscripts ----

    def dimension(self) -> int:
        """The last is the likeliest, since rows are what a compiler splits."""
        return self.pick(len(self.cell) - 1, self.random.randrange(len(self.cell)))

    def near(self, d: int) -> str:
        """An integer that is mostly close to the cell in dimension `d`, and may lie outside the grid."""
        c, k = self.cell[d], self.pick(1, 1, 1, 2, 3, 9)
        match self.random.randrange(14):
            case 0:
                return f"{c} + {self.one_of('shift', 'pith_index', SHIFTS)}"
            case 1:
                return self.pick(f"2 * {c} - {k}", f"{k} - {c}", f"({c} - {k}) / 2", f"3 * {c} + 1")
            case 2:
                return f"{c} {self.pick('+', '-')} {self.pick(*self.cell)}"
            case 3:
                return f"{self.pick(*self.kernel.axes).index} - {k}"
            case 4 | 6:
                index = self.pick(c, self.kernel.axes[-1].index)
                offset = self.pick("- 2", "+ 100", "+ 250", "+ 32760", "+ 2147483640L")
                return self.let(f"const {self.pick(*NARROW)}", f"{index} {offset}")
            case 5:
                return self.let(f"const {self.pick(*INTEGERS)}", f"{c} {self.pick('+', '-')} {k}")
        return f"{c} {self.pick('+', '-')} {k}"

    def inside(self, x: str, n: Extent | str) -> str:
        forms = [f"{x} >= 0 && {x} < {n}", f"0 <= {x} && {x} <= {n} - 1", f"!({x} < 0 || {n} <= {x})"]
        return self.pick(*forms, f"(size_t){grouped(x)} < (size_t){n}")

    def within(self, x: str, n: Extent) -> str:
        """Wraps, clamps or reflects `x` into [0, n), for an n of at least 1."""
        x, of = grouped(x), self.pick(*SIGNED)
        match self.random.randrange(13):
            case 0 | 1:
                return f"({x} % {n} + {n}) % {n}"
            case 2:
                t = self.let(of, f"{x} % {n}")
                self.write(f"if ({t} < 0) {t} += {n};")
                return t
            case 3:
                return f"{x} < 0 ? 0 : {x} {self.pick(f'>= {n}', f'> {n} - 1')} ? {n} - 1 : {x}"
            case 4:
                t = self.let(self.pick(*INTEGERS), x)
                self.write(
                    f"if ({t} < 0) {t} = 0;", f"{self.pick('', 'else ')}if ({t} >= {n}) {t} = {n} - 1;"
                )
                return t
            case 5 | 6:
                return self.pick(
                    f"pith_min(pith_max({x}, 0), {n} - 1)", f"pith_max(0, pith_min({n} - 1, {x}))"
                )
            case 7:
                lines = self.pick(
                    ["if (x < 0) return 0;", "if (x >= n) return n - 1;", "return x;"],
                    ["x %= n;", "return x < 0 ? x + n : x;"],
                )
                return f"{self.helper(of, 'fit', f'{of} x, {of} n', *lines)}({x}, {n})"
            case 8:
                return f"({self.pick('uint8_t', 'uint16_t', 'unsigned', 'size_t')}){x} % {n}"
            case 9:
                return self.pick(f"labs((long)({x} % {n}))", f"labs((long)({x} / {self.pick(n, 3)} % {n}))")
            case 10:
                t = self.let("pith_index", x)
                self.write(
                    f"if ({t} < 0) {t} = -{t};", f"if ({t} >= {n}) {t} = pith_max(2 * {n} - 2 - {t}, 0);"
                )
                return t
            case 11:  # a period or a bound that is not the extent
                period = self.let(f"const {of}", self.pick(f"({n} + 1) / 2", f"pith_min({n}, 3)"))
                return self.pick(
                    f"({x} % {period} + {period}) % {period}", f"{x} < 0 || {x} >= {period} ? 0 : {x}"
                )
        return f"{self.inside(x, n)} ? {x} : {self.pick('0', f'{n} - 1', f'{n} / 2')}"

    def neighbour(self, d: int) -> str:
        c, n = self.cell[d], self.grid[d]
        if self.chance(0.55):
            return self.within(self.near(d), n)
        if self.chance(0.1):
            t = self.let(self.pick(*INTEGERS), c)
            self.write(f"if (++{t} == {n}) {t} = 0;")
            return t
        periodic = [f"({c} + 1) % {n}", f"({c} + {n} - 1) % {n}", f"({c} - 1 + {n}) % {n}"]
        edges = [f"{c} == 0 ? {n} - 1 : {c} - 1", f"{c} + 1 < {n} ? {c} + 1 : 0", f"{c} > 0 ? {c} - 1 : {c}"]
        others = [f"pith_min({c} + 1, {n} - 1)", f"{c} - ({c} != 0)", f"{n} - 1 - {c}", f"{c} / 2"]
        return self.pick(*periodic, *periodic, *edges, *others)

    def moved(self, d: int, subscript: str) -> list[str]:
        return [*self.cell[:d], subscript, *self.cell[d + 1 :]]

    # ---- Conditions on the indices ----

    def comparison(self) -> str:
        d = self.dimension()
        c, n, order = self.cell[d], self.grid[d], self.pick("<", "<=", ">", ">=")
        match self.random.randrange(8):
            case 0 | 1:
                return self.pick(f"{c} == 0", f"{c} == {n} - 1", f"{c} != {n} / 2", f"{c} + 1 == {n}")
            case 2:
                return f"{c} {order} {self.pick('1', '2', '40', f'{n} - 2', f'{n} / 2')}"
            case 3:
                return f"{c} {self.pick(order, order, '==')} {self.cell[d - 1] if d else f'{n} - {c}'}"
            case 4 | 5:
                of = self.pick(*LIMITS)
                limit = self.one_of("limit" if of == "int" else "bound", of, LIMITS[of])
                return self.pick(f"{self.near(d)} {order} {limit}", f"{limit} {order} {self.near(d)}")
            case 6:
                return f"{grouped(self.near(d))} % {self.pick('2', '3', '8', n)} == {self.pick(0, 1, -1)}"
        return f"{self.near(d)} {order} {self.pick('0', '5', n)}"

    def condition(self) -> str:
        text = self.comparison()
        for _ in range(self.pick(0, 0, 1, 1, 2)):
            text = f"{self.pick(text, text, f'!({text})')} {self.pick('&&', '||')} {self.comparison()}"
        return text

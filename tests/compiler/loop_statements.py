"""The parts of a random loop kernel: terms, inner loops, and the ways in which a result leaves the body.

A kernel computes in one type, `work`, that is real or unsigned, so no value is undefined.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from loop_kernel import (
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    LOCATED,
    PIXEL,
    POINT,
    U8,
    U16,
    U32,
    U64,
    Element,
    Extent,
    View,
)
from loop_subscripts import INTEGERS, SIGNED, Subscripts, flat, grouped


class Statements(Subscripts):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.work = self.pick(F32, F32, F64, F64, F64, U32, U64)
        self.type = self.work.name
        self.special = self.chance(0.25)  # the reals include NaN, infinities and both zeros
        self.plain = self.chance(0.35)  # no ornament that might keep a pass away

    def rarely(self, probability: float) -> bool:
        return not self.plain and self.chance(probability)

    # ---- Terms ----

    def element(self) -> Element:
        if self.work.real:
            return self.pick(F32, F64) if self.rarely(0.25) else self.work
        return self.pick(self.work, self.work, I8, U8, I16, U16, I32, I64)

    def data(self, extents: Sequence[Extent], mode: str = "IN", element: Element | None = None) -> View:
        view = self.view(mode, element or self.element(), extents, "a" if mode == "IN" else "y")
        view.fill = "SPECIAL" if self.special else "ORDINARY"
        return view

    def converted(self, view: View, text: str) -> str:
        return text if view.element == self.work else f"({self.type}){text}"

    def load(self, view: View, subscripts: Sequence[str]) -> str:
        return self.converted(view, self.at(view, subscripts))

    def own(self) -> str:
        """The cell's element of a new input."""
        return self.load(self.data(self.grid), self.cell)

    def constant(self) -> str:
        if not self.work.real:
            return self.pick("3u", "7u", "2654435761u")
        return self.pick("0.25", "0.3", "1.5", "0.7") + "F" * (self.work == F32)

    def combine(self, a: str, b: str) -> str:
        x, y, f = grouped(a), grouped(b), "f" * (self.work == F32)
        forms = [f"{x} + {y}", f"{x} - {y}", f"{x} * {y}", f"{x} + {self.constant()} * {y}"]
        others = [f"pith_min({a}, {b})", f"pith_max({a}, {b})"]
        if self.work.real:
            others += [f"{x} / (2 + fabs{f}({b}))", f"{x} + sqrt{f}(fabs{f}({b}))"]
        else:
            others += [f"{x} ^ {y} >> 3", f"{x} + {y} / 5"]
        return self.pick(*forms, *forms, *others)

    def total(self, terms: Sequence[str]) -> str:
        """A variable that holds a function of all the terms."""
        s = self.let(self.type, terms[0], "s")
        self.write(*(f"{s} = {self.combine(s, term)};" for term in terms[1:]))
        return s

    def test(self, value: str) -> str:
        """A condition on data."""
        if self.work.real:
            return f"{value} {self.pick('<', '>', '>=')} {self.pick('0', '1', '-1')}"
        return f"{grouped(value)} % {self.pick(2, 3, 7)} == 0"

    # ---- Inner loops ----

    def count(self) -> Extent:
        """The bound of an inner loop, which may be 0."""
        draw, name = self.random.randint, self.fresh("m")
        if self.chance(0.15):
            return Extent(plus=draw(1, 6))
        if self.chance(0.35):
            return Extent(
                self.number(name, "int", lambda large: draw(1, 4) if large else draw(0, 12), "FIXED")
            )
        of = self.pick(*SIGNED)
        return Extent(
            self.number(name, of, lambda large: draw(1, 4) if large else draw(0, self.pick(5, 12, 70)))
        )

    def stored_bound(self, m: Extent) -> str:
        return self.at(self.integers(self.pick(I32, U8, I64), self.grid, 0, m), self.cell)

    def span(self, m: Extent) -> tuple[str, str]:
        """The ends of a run within [0, m) that is uniform, triangular or read from a view."""
        c = self.cell[self.dimension()]
        if m in self.grid:
            c = self.cell[self.grid.index(m)]
            return self.pick(("0", c), ("0", f"{c} + 1"), (c, str(m)), (f"{c} + 1", str(m)), ("0", str(m)))
        if self.rarely(0.25):
            return self.pick(("0", f"pith_min({c}, {m})"), (f"{c} % 4", str(m)), ("1", str(m)))
        if self.rarely(0.3):
            return self.stored_bound(m) if self.chance(0.4) else "0", self.stored_bound(m)
        return "0", str(m)

    @contextmanager
    def loop(self, m: Extent, s: str = "") -> Iterator[str]:
        """A loop whose counter is in [0, m). It may jump on the variable `s`, and add its counter to it."""
        begin, end = self.span(m)
        p, of, tail = self.fresh("p"), self.pick(*INTEGERS), ""
        form = self.random.randrange(7) if self.rarely(0.55) else None
        if form in (0, 1):  # these count through -1
            of, begin, end = self.pick(*SIGNED), f"(int){grouped(begin)}", f"(int){grouped(end)}"
        outlives = form in (1, 2) or (bool(s) and self.rarely(0.2))
        start = f"{p} = " if outlives else f"{of} {p} = "
        if outlives:
            self.write(f"{of} {p} = {begin}{' - 1' * (form == 1)};")
        match form:
            case 0:
                head = f"for ({start}{end} - 1; {p} >= {begin}; {self.pick(f'--{p}', f'{p} -= 2')})"
            case 1:
                head = f"while (++{p} < {end})"
            case 2:
                head, tail = f"if ({p} < {end}) do", f" while (++{p} < {end});"
            case 3:
                head = f"for ({start}{end}; {p}-- > {begin};)"
            case 4:
                step = self.pick("2", "3", f"1 + {self.cell[-1]} % 3")
                head = f"for ({start}{begin}; {p} < {end}; {p} += {step})"
            case 5:
                head = f"for ({start}{begin}; {p} + 1 <= {end}; {p}++)"
            case _:
                head = f"for ({start}{begin}; {p} < {end}; ++{p})"
        with self.block(head, tail):
            early = self.chance(0.5)
            if s and early:
                self.jump(p, s)
            yield p
            if s and not early:
                self.jump(p, s)
            if s and form == 6:
                self.write(f"if ({self.test(s)}) ++{p};")
        if s and outlives:
            self.write(f"{s} += ({self.type}){p};")

    def jump(self, p: str, s: str) -> None:
        if self.rarely(0.35):
            when = self.pick(self.test(s), self.test(s), f"{p} == {self.pick(*self.cell)}", f"{p} % 3 == 2")
            self.write(f"if ({when}) {self.pick('break', 'break', 'continue', 'continue', 'return')};")
        elif self.rarely(0.12):
            with self.block(f"switch (({p} + {self.pick('1', *self.cell)}) % 4)"):
                self.write(f"case 0: {s} += {self.constant()};{self.pick('', ' break;')}")
                self.write(f"case 1: {s} *= {self.constant()}; break;")
                self.write(self.pick("case 3: continue;", f"default: {s} -= 1;"))

    # ---- Results ----

    def finish(self, value: str) -> None:
        if self.chance(0.15):
            self.reduce(value)
        else:
            self.store(value)

    def store(self, value: str) -> None:
        """Writes an element that no other iteration has."""
        cell, extents = list(self.cell), list(self.grid)
        if self.rarely(0.15):
            d = self.dimension()
            c, n = cell[d], extents[d]
            reverse, spread = (f"{n} - 1 - {c}", n), (f"2 * {c} + 1", Extent(n.name, 0, 2))
            cell[d], extents[d] = self.pick(
                reverse, spread, (f"({c} + 1) % {n}", n), (f"{c} + 1", Extent(n.name, 2))
            )
        if self.rarely(0.12):
            cell.reverse()
            extents.reverse()
        record = (POINT if self.work.real else PIXEL) if self.rarely(0.1) else None
        updates = self.chance(0.25)
        view = self.data(extents, "INOUT" if updates else "OUT", record)
        target = self.at(view, cell)
        guard = f"if ({self.condition()}) " if self.rarely(0.15) else ""
        if record and not updates:
            self.write(f"{guard}{target} = ({record.name}){{{value}, 1, {grouped(value)} * 3}};")
        else:
            self.write(f"{guard}{target}{self.pick(*view.element.members)} {'+' * updates}= {value};")

    def reduce(self, value: str) -> None:
        mode = self.pick("SUM", "SUM", "SUM", "MIN", "MAX", "MINLOC", "MAXLOC")
        highest, lowest = ("INFINITY", "-INFINITY") if self.work.real else ("-1", "0")
        identity = "0" if mode == "SUM" else highest if "MIN" in mode else lowest
        view = View(self.fresh("r"), mode, self.work, [], identity=identity)
        self.kernel.views.append(view)
        target, arguments = f"*{view.name}", value
        if "LOC" in mode:
            view.element, view.identity = LOCATED[self.work], f"{identity}, -1"
            arguments += f", {flat(self.cell, self.grid)}"
        if self.chance(0.25):
            view.extents = [Extent(plus=self.pick(2, 3, 5, 20))]
            target = (
                f"{view.name}[{self.pick('1', self.within(self.near(self.dimension()), view.extents[0]))}]"
            )
        guard = f"if ({self.condition()}) " if self.rarely(0.2) else ""
        joined = f"+= {value}" if mode == "SUM" else f"= pith_{mode.lower()}({target}, {arguments})"
        self.write(f"{guard}{target} {joined};")

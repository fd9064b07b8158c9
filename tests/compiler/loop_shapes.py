"""Random kernels shaped like numerical loops: free of races, within their views, and defined by C.

Each has one dominant shape, which is what some pass of the compiler looks for. About a third are plain
instances of it, and the rest have ornaments that the pass must either handle or be stopped by.
"""

from __future__ import annotations

from loop_kernel import (
    CF32,
    CF64,
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    PIXEL,
    POINT,
    U8,
    U16,
    U32,
    U64,
    Extent,
    LoopKernel,
    View,
)
from loop_statements import Statements
from loop_subscripts import INTEGERS, SIGNED, flat, grouped


class Shapes(Statements):
    def generate(self) -> LoopKernel:
        weights = {
            self.stream: 2,
            self.transpose: 2,
            self.stencil: 6,
            self.interior: 2,
            self.boundary: 4,
            self.regions: 4,
            self.masked: 3,
            self.product: 5,
            self.matrices: 4,
            self.convolution: 3,
            self.recurrence: 4,
            self.escape: 3,
            self.private_array: 3,
            self.extremum: 3,
            self.search: 2,
            self.reduction: 3,
            self.scatter: 4,
            self.tickets: 1,
        }
        shape = self.random.choices(list(weights), list(weights.values()))[0]
        self.kernel.shape = shape.__name__
        rank = self.pick(1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4)
        least_rank = 2 if shape in (self.transpose, self.matrices) else 1
        self.open_grid(max(rank, least_rank), int(shape == self.interior))
        if self.rarely(0.1):
            self.write(f"if ({self.comparison()} && {self.comparison()}) return;")
        shape()
        return self.kernel

    # ---- Without inner loops ----

    def stream(self) -> None:
        terms = [self.own() for _ in range(self.pick(1, 2))]
        if self.chance(0.4):  # one value for each row, or for each column
            d = self.dimension()
            terms += [self.load(self.data([self.grid[d]]), [self.cell[d]])]
        if self.chance(0.3):
            records = self.data(self.grid, element=self.pick(POINT, CF32, PIXEL) if self.work.real else PIXEL)
            record = self.let(f"const {records.element.name}", self.at(records, self.cell))
            terms += [f"({self.type}){record}{member}" for member in records.element.members]
        self.finish(self.total(terms))

    def transpose(self) -> None:
        order = list(range(len(self.grid)))
        order.insert(self.random.randrange(len(order) - 1), order.pop())
        cell = self.moved(len(order) - 1, self.neighbour(len(order) - 1)) if self.rarely(0.3) else self.cell
        value = self.load(self.data([self.grid[d] for d in order]), [cell[d] for d in order])
        self.store(self.combine(value, self.own()) if self.chance(0.4) else value)

    def stencil(self) -> None:
        a = self.data(self.grid)
        self.finish(
            self.total([self.load(a, self.cell), *(self.point(a) for _ in range(self.pick(1, 2, 3)))])
        )

    def point(self, a: View) -> str:
        """A neighbour's element."""
        d = self.dimension()
        if self.chance(0.2):
            x = self.near(d)
            return f"{self.inside(x, self.grid[d])} ? {self.load(a, self.moved(d, x))} : {self.constant()}"
        if self.rarely(0.12):  # which reads like the cell's own
            subscript, value = self.let("const pith_index", self.neighbour(d)), self.let(self.type, "0")
            with self.block():
                self.write(f"const {self.pick(*SIGNED)} {self.cell[d]} = {subscript};")
                self.write(f"{value} = {self.load(a, self.cell)};")
            return value
        cell = self.moved(d, self.neighbour(d))
        if d and self.chance(0.3):
            cell[d - 1] = self.neighbour(d - 1)
        return self.converted(a, self.row(a, cell[:-1])(cell[-1]))

    def star(self, dimensions: list[int]) -> str:
        """Reads both neighbours in each of the dimensions, with no test."""
        a = self.data(self.grid)
        return self.total(
            [self.load(a, self.moved(d, f"{self.cell[d]} {by} 1")) for d in dimensions for by in "-+"]
        )

    def interior(self) -> None:
        self.finish(self.star(list(range(len(self.grid)))[-3:]))

    def boundary(self) -> None:
        dimensions = sorted({self.dimension(), self.dimension()})
        sides = [(self.cell[d], self.grid[d]) for d in dimensions]
        edge = [self.pick(f"{c} == 0 || {c} == {n} - 1", f"{c} < 1 || {c} + 1 >= {n}") for c, n in sides]
        inner = [self.pick(f"{c} > 0 && {c} < {n} - 1", f"{c} != 0 && {c} + 1 != {n}") for c, n in sides]
        if self.rarely(0.5):
            edge.append(self.comparison())
            inner.append(f"({self.condition()})")
        if self.chance(0.5):
            s = self.let(self.type, self.constant(), "s")
            with self.block(f"if ({' && '.join(inner)})"):
                self.write(f"{s} = {self.star(dimensions)};")
            if self.chance(0.5):
                self.write(f"else {s} = {self.own()};")
            self.finish(s)
            return
        y = self.at(self.data(self.grid, "OUT"), self.cell)
        with self.block(f"if ({' || '.join(edge)})"):
            self.write(*[f"{y} = {self.constant()};"] * self.chance(0.7), "return;")
        self.write(f"{y} = {self.star(dimensions)};")

    def regions(self) -> None:
        """Tests of the indices, every one of which shows in the result."""
        s = self.let(self.type, self.own(), "s")
        for k in range(1, self.pick(3, 4, 5)):
            test = self.pick(self.condition, self.comparison)()
            forms = [
                f"if ({test}) {s} += {2**k};",
                f"{s} += {test} ? {2**k} : 0;",
                f"{s} += {2**k} * ({test});",
            ]
            self.write(self.pick(forms[0], *forms))
        self.finish(s)

    def masked(self) -> None:
        """A load or a division that is safe only under its guard."""
        s, d = self.let(self.type, self.own(), "s"), self.dimension()
        match self.random.randrange(4):
            case 0 | 1:
                n = self.grid[d]
                where = self.integers(I64, self.grid, 0, Extent(n.name, -1))
                where.fill = self.pick("WHOLE", "HOLES", "HOLES")
                x = self.let("const pith_index", self.at(where, self.cell))
                guard = f"{x} < {n}" if where.fill == "HOLES" else ""
                value = self.load(self.data(self.grid), self.moved(d, x))
            case 2:
                divisors = self.integers(self.pick(I8, I32, I64), self.grid, -2, Extent(plus=3))
                x = self.at(divisors, self.cell)
                dividend = self.pick(self.near(d), "INT32_MIN", "INT64_MIN")  # which overflow over -1
                guard = f"{x} > 0" if "MIN" in dividend else f"{x} != 0 && {x} != -1"
                value = f"({self.type})({grouped(dividend)} {self.pick('/', '%')} {x})"
            case _:
                x = self.one_of("period", self.pick(*SIGNED), [0, 0, -3, -2, 1, 2, 3, 7, 64])
                guard = self.pick(f"{x} > 0", f"{x} != 0", f"{x} > {self.cell[d]}")
                value = f"({self.type})({grouped(self.near(d))} {self.pick('/', '%')} {x})"
        update = f"{s} = {self.combine(s, value)};"
        if guard:
            forms = [f"if ({guard}) {update}", f"{s} += {guard} ? {value} : 1;"]
            update = self.pick(*forms, f"if ({guard} && {self.test(value)}) {s} += 1;")
        if self.chance(0.4):
            with self.loop(self.count(), s):
                self.write(update)
        else:
            self.write(update)
        self.finish(s)

    # ---- With inner loops ----

    def operand(self, dimensions: list[int], m: Extent, p: str) -> str:
        """An element of a new input over some dimensions of the grid and an inner loop."""
        extents, cell = [self.grid[d] for d in dimensions], [self.cell[d] for d in dimensions]
        position = self.pick(0, len(cell))
        extents.insert(position, m)
        cell.insert(position, p)
        return self.load(self.data(extents), cell)

    def product(self) -> None:
        """Products of matrices, of a matrix and a vector, and of all pairs."""
        everything = list(range(len(self.grid)))
        left, right = self.pick(
            (everything[:-1], everything[-1:]), (everything[:-1], everything[-1:]), (everything, [])
        )
        self.kernel.quadratic = self.chance(0.25)
        m = self.grid[self.dimension()] if self.kernel.quadratic else self.count()
        in_place = self.chance(0.2)
        s = (
            self.at(self.data(self.grid, "INOUT", self.work), self.cell)
            if in_place
            else self.let(self.type, "0", "s")
        )
        with self.loop(m, s) as p:
            a, b = self.operand(left, m, p), self.operand(right, m, p)
            if self.chance(0.12):  # the product of shortest paths
                self.write(f"{s} = pith_{self.pick('min', 'max')}({s}, {a} {self.pick('+', '*')} {b});")
            else:
                self.write(f"{s} += {self.combine(a, b) if self.rarely(0.4) else f'{a} * {b}'};")
            if self.rarely(0.2):
                inner = self.count()
                with self.loop(inner, s) as q:
                    self.write(f"{s} -= {self.operand(right, inner, q)};")
        if not in_place:
            self.finish(s)

    def matrices(self) -> None:
        """A product whose rows share their loads, in the part of the result that some guard leaves."""
        *rows, lane = range(len(self.grid))
        m, s = self.count(), self.let(self.type, self.constant(), "s")
        from_data = self.test(self.load(self.data([self.grid[lane]]), [self.cell[lane]]))
        triangle = f"{self.cell[lane]} <= {self.cell[rows[-1]]}"
        guard = self.pick("", "", triangle, triangle, from_data, self.test(self.own()), self.condition())
        leaves = bool(guard) and self.chance(0.5)
        if leaves:
            self.write(f"if (!({guard})) return;")
        with (
            self.block(f"if ({guard})" if guard and not leaves else ""),
            self.block(f"for (int p = 0; p < {m}; ++p)"),
        ):
            left = self.operand(rows, m, "p")
            if self.chance(0.3):
                left = f"(p <= {self.cell[rows[-1]]} ? {left} : {self.operand(rows, m, 'p')})"
            self.write(f"{s} += {left} * {self.operand([lane], m, 'p')};")
        self.store(s)

    def convolution(self) -> None:
        d, s = self.dimension(), self.let(self.type, "0", "s")
        c, n, a = self.cell[d], self.grid[d], self.data(self.grid)
        if self.chance(0.5):
            mode = self.pick("VALUE", "FIXED")
            r = self.number("radius", "int", lambda large: self.random.randint(0, 1 if large else 6), mode)
            weights, p = self.data([Extent(r, 1, 2)]), self.fresh("p")
            with self.block(f"for (int {p} = -{r}; {p} <= {r}; ++{p})"):
                self.tap(s, a, d, f"{c} + {p}", self.load(weights, [f"{p} + {r}"]))
        else:
            m = self.count()
            with self.loop(m, s) as p:
                self.tap(
                    s,
                    a,
                    d,
                    f"{c} {self.pick('+', '-')} {p} - {self.pick(1, 2, f'{n} / 2')}",
                    self.operand([], m, p),
                )
        self.finish(s)

    def tap(self, s: str, a: View, d: int, x: str, weight: str) -> None:
        if self.chance(0.3):
            self.write(f"if (!({self.inside(x, self.grid[d])})) continue;")
            cell = self.moved(d, x)
        else:
            cell = self.moved(d, self.within(x, self.grid[d]))
        if d and self.chance(0.4):
            q = self.fresh("q")
            with self.block(f"for (int {q} = -1; {q} < 2; ++{q})"):
                cell[d - 1] = self.within(f"{self.cell[d - 1]} + {q}", self.grid[d - 1])
                self.write(f"{s} += {weight} * {self.load(a, cell)};")
        else:
            self.write(f"{s} += {weight} * {self.load(a, cell)};")

    def recurrence(self) -> None:
        """Each iteration owns a column or a row, and reads what it has stored there."""
        m, position = self.count(), self.pick(0, 0, len(self.grid) - 1, len(self.grid))
        extents = [*self.grid[:position], Extent(m.name, m.plus + 1), *self.grid[position:]]
        y, a = self.data(extents, "INOUT"), self.data(extents)

        def level(p: str) -> list[str]:
            return [*self.cell[:position], p, *self.cell[position:]]

        s = self.let(self.type, self.constant(), "s")
        if self.chance(0.35):  # the stores reach the loads through another name
            a.element, a.ranked, a.grouped, y.grouped = y.element, y.ranked, False, False
            a.aliased = y.aliased = True
            self.kernel.views[-2:] = [a, y]
            y.overlaps = (a, position)
            with self.loop(m, s) as p:
                self.write(f"{self.at(y, level(p))} = {self.combine(self.load(a, level(p)), s)};")
                self.write(f"{s} += {self.load(a, level(self.pick(p, '0', f'{p} + 1')))};")
        else:
            with self.loop(m, s) as p:
                value = self.combine(self.load(y, level(p)), self.load(a, level(p)))
                self.write(f"{s} = {self.combine(value, s) if self.chance(0.5) else value};")
                self.write(f"{self.at(y, level(f'{p} + 1'))} = {s};")
            if self.chance(0.5):
                with self.block(f"for (int q = {m} - 1; q >= 0; --q)"):
                    self.write(
                        f"{self.at(y, level('q'))} -= {self.constant()} * {self.load(y, level('q + 1'))};"
                    )
        if self.chance(0.5):
            self.finish(s)

    def escape(self) -> None:
        """Iterates until the data says to stop."""
        most = self.number("most", "int", lambda large: self.random.randint(0, 6 if large else 40))
        if not self.work.real:
            z = self.let(self.type, f"{self.own()} % 97", "z")
            going, steps, result = f"{z} > 1", [f"{z} = {z} % 2 ? 3 * {z} + 1 : {z} / 2;"], z
        elif self.chance(0.5):
            of = CF32 if self.work == F32 else CF64
            c = self.let(f"const {of.name}", self.at(self.data(self.grid, element=of), self.cell), "c")
            z = self.let(of.name, "{0, 0}", "z")
            going, result = f"{z}.re * {z}.re + {z}.im * {z}.im < 4", f"{z}.im"
            steps = [f"{z} = pith_add(pith_mul({z}, {z}), {c});"]
        else:
            c, z = self.let(f"const {self.type}", self.own(), "c"), self.let("point", "{0, 0.5F, 0}", "z")
            going, result = f"!({z}.x * {z}.x + {z}.y * {z}.y > 4)", f"({self.type}){z}.z"
            steps = [f"const point old = {z};", f"{z}.x = old.x * old.x - old.y * old.y + {c};"]
            steps += [f"{z}.y = 2 * old.x * old.y;", f"{z}.z += old.y;"]
        n = self.let(self.pick(*INTEGERS), "0", "steps")
        head, first, last, tail = self.pick(
            (f"while ({n} < {most} && {going})", [], [f"++{n};"], ""),
            (f"for (; {n} < {most}; ++{n})", [f"if (!({going})) break;"], [], ""),
            ("do", [], [], f" while (++{n} < {most} && {going});"),
            ("for (;;)", [f"if ({n}++ == {most}) break;"], [f"if ({going}) continue;", "break;"], ""),
            (f"while ({going})", [], [f"if (++{n} > {most}) return;"], ""),
        )
        with self.block(head, tail):
            self.write(*first, *steps, *last)
        self.finish(self.pick(f"({self.type}){n}", f"{result} + ({self.type}){n}"))

    def private_array(self) -> None:
        size, m = Extent(plus=self.pick(2, 3, 4, 8, 13)), self.count()
        s, w = self.let(self.type, self.own(), "s"), self.fresh("w")
        if self.chance(0.5):
            self.write(f"{self.type} {w}[{size}] = {{{self.pick('0', s, f'1, {s}')}}};")
        else:
            self.write(f"{self.type} {w}[{size}];")
            self.write(
                f"for (int q = 0; q < {size}; ++q) {w}[q] = {self.operand([self.dimension()], size, 'q')};"
            )

        def slot(p: str) -> str:
            if self.chance(0.3):
                slots = self.integers(self.pick(U8, I32), self.grid, 0, Extent(plus=size.plus - 1))
                return f"{w}[{self.at(slots, self.cell)}]"
            return f"{w}[{self.pick('0', '1', f'{p} % {size}', f'({p} + {self.cell[-1]}) % {size}')}]"

        with self.loop(m, s) as p:
            self.write(f"{slot(p)} += {self.operand(list(range(len(self.grid))), m, p)};")
            self.write(f"{s} = {self.combine(s, slot(p))};")
            if self.rarely(0.3):
                lines = [f"const {self.type} x = *a;", "if (*b < x) *a = *b, *b = x;"]
                order = self.helper("void", "order", f"{self.type} *a, {self.type} *b", *lines)
                self.write(f"{order}(&{slot(p)}, {self.pick(f'&{s}', f'&{slot(p)}')});")
        self.write(f"for (int q = 0; q < {size}; ++q) {s} = {s} * {self.constant()} + {w}[q];")
        self.finish(s)

    def extremum(self) -> None:
        """A minimum, maximum or sum along a row: what a compiler may reorder only for integers."""
        m = self.count() if self.chance(0.5) else Extent(self.number("m", "pith_index", self.long_row))
        a = self.data(
            [*self.grid, m], element=self.work if self.work.real else self.pick(I8, U8, I16, U16, I32, I64)
        )
        a.fill, a.low, a.high = (
            ("SPECIAL", 0, Extent()) if self.work.real else ("WHOLE", -120, Extent(plus=120))
        )
        start = (
            self.pick("0", "-0.0F", "INFINITY", "-INFINITY", "NAN")
            if self.work.real
            else self.pick("0", "100")
        )
        best, where, row = (
            self.let(a.element.name, start, "best"),
            self.let("int", "-1"),
            self.row(a, self.cell),
        )
        with self.loop(m) as p:
            x, order = row(p), self.pick("<", ">", "<=", ">=")
            self.write(
                self.pick(
                    f"{best} = pith_min({best}, {x});",
                    f"{best} = pith_max({best}, {x});",
                    f"{best} = pith_{self.pick('min', 'max')}({x}, {best});",
                    f"{best} = {x} {order} {best} ? {x} : {best};",
                    f"if ({x} {order} {best}) {best} = {x}, {where} = {p};",
                    f"{best} += {x};",
                    f"{best} += {x}, {where} += {best} > 0;",
                )
            )
        self.write(f"{self.at(self.data(self.grid, 'OUT', a.element), self.cell)} = {best};")
        self.finish(f"({self.type}){where}")

    def long_row(self, large: bool) -> int:
        return self.random.randint(1, 4) if large else self.pick(7, 16, 33, 70)

    def search(self) -> None:
        """The loop is a helper's, which returns from within it and has a second result."""
        m, of = self.count(), self.pick(*SIGNED)
        columns = self.chance(0.5)
        a = self.data([m, *self.grid] if columns else [*self.grid, m], element=self.work)
        if a.ranked:
            a.grouped, names = False, [f"c{d}" for d in range(len(self.grid))]
            parameters = [f"PITH_VIEW_PARAMETER(const {self.type}, a, {len(a.extents)})"]
            parameters += [f"pith_index {name}" for name in names]
            x = f"PITH_AT(a, {', '.join(['p', *names] if columns else [*names, 'p'])})"
            arguments = [f"PITH_VIEW_ARGUMENT({a.name})", *self.cell]
            count = f"PITH_EXTENT({a.name}, {0 if columns else len(names)})"
        else:
            parameters, x = (
                [f"const {self.type} *a", "pith_index first", "pith_index step"],
                "a[first + p * step]",
            )
            cell, count = flat(self.cell, self.grid), str(m)
            step = " * ".join(map(str, self.grid))
            arguments = [a.path, *([cell, step] if columns else [f"{grouped(cell)} * {m}", "1"])]
        lines = [f"for ({of} p = 0; p < n; ++p) {{", f"    *sum = {self.combine('(*sum)', x)};"]
        lines += [f"    if ({self.test(self.pick(x, '*sum'))}) return p;"] * self.chance(0.8)
        parameters += [f"{of} n", f"{self.type} *sum"]
        find = self.helper(of, "find", ", ".join(parameters), *lines, "}", "return -1;")
        s = self.let(self.type, self.constant(), "s")
        call = f"{find}({', '.join(arguments)}, {count}, &{s})"
        if self.rarely(0.3):
            call = f"({self.condition()}) ? {call} : 7"
        found = self.let(f"const {of}", call)
        self.finish(f"{s} + ({self.type}){found}")

    # ---- Results that iterations share ----

    def reduction(self) -> None:
        a = self.data(self.grid)
        s = self.total([self.load(a, self.cell), self.point(a) if self.chance(0.5) else self.own()])
        for _ in range(self.pick(1, 1, 2)):
            self.reduce(s)
        if self.chance(0.3):
            m = self.count()
            with self.loop(m, s) as p:
                self.reduce(self.combine(s, self.operand([self.dimension()], m, p)))
        if self.chance(0.3):
            self.store(s)

    def bins(self) -> tuple[Extent, str]:
        """A number of bins, few or many, and the cell's bin."""
        if self.chance(0.25):
            d = self.dimension()
            return self.grid[d], self.pick(self.cell[d], f"{self.cell[d]} / 4", self.neighbour(d))
        if self.chance(0.25):
            return Extent(plus=256), self.at(self.view("IN", U8, self.grid), self.cell)
        n = Extent(self.one_of("bins", self.pick(*SIGNED), [1, 2, 7, 64, 256, 1000, 5000, 70000]))
        if self.chance(0.25):
            return n, self.within(self.near(self.dimension()), n)
        return n, self.at(self.integers(self.pick(I32, I64), self.grid, 0, Extent(n.name, -1)), self.cell)

    def scatter(self) -> None:
        """Atomics whose result is unused. Those that meet in an element commute, and real sums are exact."""
        n, subscript = self.bins()
        b, of = self.let("const pith_index", subscript, "b"), self.pick(I32, U32, I64, U64, F32, F64)
        operations = ["add", "add", "add", "min", "max"] + ["or", "and", "xor"] * (not of.real)
        form = self.random.randrange(4) if self.rarely(0.7) else None
        y = self.view("INOUT", of, [n, Extent(plus=2)] if form == 0 else [n], "y")
        y.fill, y.low, y.high = "WHOLE", -3, Extent(plus=3)
        x = self.at(self.integers(of, self.grid, -2, Extent(plus=2)), self.cell)

        def update(operation: str, subscripts: list[str]) -> str:
            value = self.pick(x, x, "1")
            if operation != "add":  # a real is never zero, whose sign would tell which came first
                spread = f"({of.name})({flat(self.cell, self.grid)})"
                bit = f"({of.name})1 << ({spread} + 2 + {x}) % 31"
                value = {"or": bit, "and": f"~({bit})"}.get(
                    operation, f"{x} * {spread}" + " + 0.5F" * of.real
                )
            return f"pith_atomic_{operation}(&{self.at(y, subscripts)}, {value});"

        first, second = self.pick(*operations), self.pick(*operations)
        if form == 0:
            self.write(update(first, [b, "0"]), update(second, [b, "1"]))
        elif form == 1:
            self.write(f"if ({b} % 2) {update(first, [b])}", f"else {update(second, [b])}")
        elif form == 2:
            with self.loop(self.count()) as p:
                self.write(update(first, [f"({b} + {p}) % {n}"]))
        elif form == 3 and not of.real:  # different operations on different bits
            for operation, value in ("or", f"{x} & 0xF0"), ("and", f"{x} | ~0xF"), ("xor", f"{x} & 0xF00"):
                self.write(f"pith_atomic_{operation}(&{self.at(y, [b])}, {value});")
        else:
            self.write((f"if ({self.condition()}) " if self.rarely(0.5) else "") + update(first, [b]))
            if self.chance(0.3):
                self.write(update(first, [f"({b} + 1) % {n}"]))
        if self.rarely(0.25):
            self.finish(self.own())

    def tickets(self) -> None:
        """Atomics whose old values are used, in ways that do not depend on who got which."""
        n, subscript = self.bins()
        b, of = self.let("const pith_index", subscript, "b"), self.pick(U32, U64)
        y, z = (f"&{self.at(self.view('INOUT', of, [n], 'y'), [b])}" for _ in range(2))
        if self.chance(0.5):
            ticket = self.let(f"const {of.name}", f"pith_atomic_add({y}, 1)")
            self.write(f"pith_atomic_{self.pick('add', 'xor', 'max')}({z}, {ticket} * {ticket});")
            return
        bit = self.let(f"const {of.name}", f"1u << {self.cell[-1]} % 32")
        self.write(f"if (!(pith_atomic_or({y}, {bit}) & {bit})) pith_atomic_add({z}, 1);")

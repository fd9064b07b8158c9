"""A random kernel with its own types, table and helpers. It mixes what it computes into a hash, `h`."""

from __future__ import annotations

from dataclasses import dataclass, replace

from c_types import (
    BOOL,
    DOUBLE,
    ENUMS,
    EXACT,
    FLOAT,
    INT,
    LONG,
    SCALARS,
    U64,
    Array,
    Record,
    Scalar,
    Type,
    common,
    declare,
    leaves,
    promoted,
)
from expressions import ITERATIONS, PRIMARY, Expressions, Helper, Place, cast, join, masked, number, reduced

CELLS = 4  # that each iteration owns in the view `cells`

Lines = list[str]


@dataclass(frozen=True)
class Kernel:
    seed: int
    name: str
    text: str
    record: Record  # also named NAME_record, as `cell` is NAME_cell
    cell: Scalar


def observe(text: str, of: Scalar) -> str:
    return f"h = {'mix_real' if of.real else 'mix'}(h, {text});"


def indented(lines: Lines) -> Lines:
    return ["    " + line for line in lines]


def braced(head: str, lines: Lines, tail: str = "") -> Lines:
    return [f"{head} {{".lstrip(), *indented(lines), "}" + tail]


class Generator(Expressions):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.seed, self.name, self.names = seed, f"k{seed}", 0
        self.jumps: Lines = []  # the ways out of the current statement
        self.budget = 0  # of statements

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def some_type(self) -> Type:
        of: Type = self.random.choice(SCALARS)
        if self.records and self.chance(0.25):
            of = self.random.choice(self.records)
        while len(leaves(of, "")) < 8 and self.chance(0.25):
            of = Array(of, self.random.randint(1, 4))
        return of

    def define_record(self, union: bool) -> Lines:
        """A union's members all fill it, so that no store leaves a byte unspecified."""
        name, packing = self.fresh(f"{self.name}_type"), self.among("no no no attribute 1 2 4")
        types: list[Type] = (
            [Array(of, 64 // of.width) for of in self.random.sample(EXACT, 3)] if union else []
        )
        fields = tuple(
            (self.fresh("m"), of)
            for of in types or [self.some_type() for _ in range(self.random.randint(2, 4))]
        )
        aligned = ["alignas(16) " * (not union and packing == "no" and self.chance(0.08)) for _ in fields]
        head = f"typedef {'union' if union else 'struct'}" + " __attribute__((packed))" * (
            packing == "attribute"
        )
        members = [
            f"{prefix}{declare(of, field)};" for prefix, (field, of) in zip(aligned, fields, strict=True)
        ]
        lines = braced(head, members, f" {name};")
        self.records.append(Record(name, fields, union, packing != "no"))
        return [f"#pragma pack(push, {packing})", *lines, "#pragma pack(pop)"] if packing.isdigit() else lines

    def local(self, of: Type, initial: str, writable: bool = True) -> Lines:
        self.places.append(Place(self.fresh("v"), of, writable))
        return [f"{'' if writable else 'const '}{declare(of, self.places[-1].text)} = {initial};"]

    def declaration(self) -> Lines:
        of = self.some_type()
        initial = self.for_type(of, 3) if isinstance(of, Scalar) else self.initialiser(of)
        return self.local(of, initial, self.chance(0.85))

    def pointer(self) -> Lines:
        place = self.random.choice(self.places)
        while isinstance(place.type, Array) or (isinstance(place.type, Record) and self.chance(0.5)):
            place = self.part(place)
        if not place.addressable:
            return []
        name, address, other = self.fresh("p"), f"&{place.text}", self.find(place.type, place.writable)
        if other and other.memory == place.memory:
            address = f"{self.condition().text} ? {address} : &{other.text}"
        elif self.chance(0.3):
            address = f"({'' if place.writable else 'const '}void *){address}"
        self.places.append(replace(place, text=f"(*{name})"))
        return [f"{'' if place.writable else 'const '}{place.type.name} *{name} = {address};"]

    def update(self, text: str, of: Scalar) -> str:
        """An assignment of any form to the place `text`, as an expression."""
        operator, wraps = (
            self.among("= = += -= *= /= %= &= |= ^= <<= >>= ++ --"),
            not of.signed or of.width < 32,
        )
        if operator in ("++", "--") and (wraps or of.real):
            return operator + text if self.chance(0.5) else text + operator
        if operator in ("=", "++", "--") or (of.real and operator[0] not in "+-*/"):
            return f"{text} = {self.for_type(of, 3)}"
        if of.real or (of == BOOL and operator[0] in "+-"):
            return f"{text} {operator} {self.value(2).text if of.real else cast(DOUBLE, self.value(1)).text}"
        if operator == "*=" and self.chance(0.4):
            return f"{text} *= {self.among('0.5f 0.3 .75f')}"
        value = self.integer(2)
        if operator in ("/=", "%="):
            value = self.divisor(1)
        elif operator in ("<<=", ">>="):
            operator = ">>=" if of.signed else operator
            value = masked(value, 7 if of.width < 32 else promoted(of).width - 1)
        elif operator[0] in "+-*" and common(of, value.type).signed:
            value = reduced(value, 14) if of.width < 32 else cast(U64, value)
        return f"{text} {operator} {value.text}"

    def assignment(self) -> Lines:
        place, of = self.scalar_place(writable=True)
        text = self.update(place.text, of)
        if self.chance(0.3):
            guarded = f"{self.condition().text} {self.among('&& ||')} ({text})"
            return self.local(INT, guarded) if self.chance(0.3) else self.local(of, text)
        return [text + ";", observe(place.text, of)]

    def counted_store(self) -> Lines:
        """The subscript has a side effect, which must happen once."""
        count, array, of = self.fresh("n"), self.fresh("a"), self.random.choice(SCALARS)
        lines = [f"unsigned {count} = h;"]
        lines += [f"{of.name} {array}[2] = {self.initialiser(Array(of, 2))};"]
        lines += [self.update(f"{array}[{count}++ & 1]", of) + ";", observe(count, U64)]
        self.places.append(Place(array, Array(of, 2)))
        return lines

    def copy(self) -> Lines:
        of = self.random.choice(self.records)
        a, b, to = self.find(of, False), self.find(of, False), self.find(of, True)
        source = f"({of.name}){self.initialiser(of)}"
        if a and b and self.chance(0.7):
            source = f"{self.condition().text} ? {a.text} : {b.text}" if self.chance(0.5) else a.text
        return [f"{to.text} = {source};"] if to and self.chance(0.6) else self.local(of, source)

    def split_real(self) -> Lines:
        of, f = self.random.choice([(FLOAT, "f"), (DOUBLE, "")])
        function, other = self.random.choice([("frexp", INT), ("modf", of)])
        finite = f"within{f}({self.value(1).text}, -INFINITY, INFINITY)"
        lines = self.local(other, "0")
        return lines + self.local(of, f"{function}{f}({finite}, &{self.places[-1].text})")

    def any_call(self) -> Lines:
        value = self.call(self.random.choice(self.helpers), 1) if self.helpers else None
        return self.local(value.type, value.text) if value else []

    def branch(self) -> Lines:
        lines = braced(f"if ({self.condition().text})", self.block())
        for head in [f"else if ({self.condition().text})", "else"]:
            lines += braced(head, self.block()) if self.chance(0.4) else []
        return lines

    def early_exit(self) -> Lines:
        return [f"if ({self.condition().text}) {self.random.choice(self.jumps)}"]

    def inside(self, *jumps: str, counter: Place | None = None) -> Lines:
        outer_jumps, outer_places = self.jumps, self.places
        self.jumps = [*outer_jumps, *jumps]
        self.places = outer_places + ([counter] * 3 if counter else [])
        lines = self.block()
        self.jumps, self.places = outer_jumps, outer_places
        return lines

    def loop(self) -> Lines:
        k, of = self.fresh("j"), self.random.choice([*EXACT, INT, INT, LONG])
        count = (
            masked(self.integer(1), self.random.choice([3, 5, 7])).at(PRIMARY) if self.chance(0.7) else "3"
        )
        form = self.among("up up down while do goto")
        jumps = () if form == "goto" else ("break;", "continue;")
        body = self.inside(*jumps, counter=Place(k, of, writable=False))
        if form == "up":
            return braced(f"for ({of.name} {k} = 0; {k} < {count}; {k} += {self.among('1 1 2')})", body)
        if form == "down":
            return braced(f"for ({of.name} {k} = {count}; {k} > 0; --{k})", body)
        start = f"{of.name} {k} = {count};"
        if form == "while":
            return [start, *braced(f"while ({k}-- > 0)", body)]
        if form == "do":
            return [start, *braced("do", body, f" while (++{k} < 5);")]
        return [start, *braced(f"again_{k}:", body), f"if (++{k} < 5) goto again_{k};"]

    def switch(self) -> Lines:
        subject = join(self.integer(1), "%", number(4)).text
        lines = []
        for label in self.random.sample(
            ["case 0", "case UP", "case -1", "case 1 + 1", "case 3L", "default"], 3
        ):
            lines += braced(f"{label}:", self.inside("break;"), " break;" * self.chance(0.6))
        return braced(f"switch ({subject})", lines)

    def forward_jump(self) -> Lines:
        label = self.fresh("skip")
        jump = f"if ({self.condition().text}) goto {label};"
        if self.chance(0.5):
            return [jump, *braced("", self.inside(f"goto {label};")), f"{label}:;"]
        into = [*braced("", self.block()), *braced(f"{label}:", self.block())]
        return [jump, *braced(f"if ({self.condition().text})", into)]

    def block(self, most: int = 2) -> Lines:
        simple = [
            self.declaration,
            self.assignment,
            self.assignment,
            self.assignment,
            self.pointer,
            self.copy,
        ]
        simple += [self.any_call, self.any_call, self.early_exit, self.counted_store, self.split_real]
        compound = [self.branch, self.loop, self.loop, self.switch, self.forward_jump]
        outer, self.places, lines = self.places, list(self.places), []
        for _ in range(self.random.randint((most + 1) // 2, most)):
            self.budget -= 1
            lines += self.random.choice(simple + compound * (self.budget > 0))()
        for place in self.places[len(outer) :]:
            parts = leaves(place.type, place.text)
            lines += [observe(*leaf) for leaf in self.random.sample(parts, min(3, len(parts)))]
        self.places = outer
        return lines

    def define_helper(self, table: Place, pointees: list[Type]) -> Lines:
        numbers = tuple(self.random.choice(SCALARS) for _ in range(self.random.randint(1, 2)))
        result, pointee, writes = self.random.choice(SCALARS), self.random.choice(pointees), self.chance(0.5)
        helper = Helper(self.fresh(f"{self.name}_helper"), result, numbers, pointee, writes)
        self.places = [table, Place("(*at)", pointee, writes, "the caller's")]
        self.places += [Place(f"x{k}", of) for k, of in enumerate(numbers)]
        parameters = [f"{'' if writes else 'const '}{declare(pointee, '*at')}"]
        parameters += [declare(of, f"x{k}") for k, of in enumerate(numbers)]
        self.jumps, self.budget = [f"return {self.for_type(result, 1)};"], 2
        last = "h >> 40 & 1" if result == BOOL else "h >> 40"
        body = [
            "uint64_t h = 1;",
            *self.block(),
            f"return h & 256 ? ({result.name})({last}) : ({result.name})({self.for_type(result, 2)});",
        ]
        self.helpers.append(helper)
        return braced(f"static inline {result.name} {helper.name}({', '.join(parameters)})", body)

    def kernel(self) -> Kernel:
        name, lines = self.name, []
        for union in [self.chance(0.5), False]:
            lines += self.define_record(union)
        record, cell = self.records[-1], self.random.choice([of for of in SCALARS if of not in ENUMS])
        lines += [f"typedef {record.name} {name}_record;", f"typedef {cell.name} {name}_cell;"]
        table = Place(f"{name}_table", Array(self.some_type(), 2), False, "table")
        lines += [f"static const {declare(table.type, table.text)} = {self.initialiser(table.type)};"]
        for _ in range(self.random.randint(1, 2)):
            lines += self.define_helper(table, [record, cell])

        self.places = [
            table,
            Place("i", LONG, False, addressable=False),
            Place("given", record, False, addressable=False),
            Place("bits[i]", U64, False, "view"),
            Place("reals[i]", DOUBLE, False, "view"),
            Place("reals", Array(DOUBLE, ITERATIONS), False, "view"),
            Place("records[i]", record, True, "view"),
            Place(f"(cells + {CELLS} * i)", Array(cell, CELLS), True, "view"),
            Place(f"cells[{CELLS} * i + 1]", cell, True, "view"),
        ]
        self.jumps, self.budget = ["{ out[i] = h; return; }"], 7
        body = [
            "uint64_t h = bits[i];",
            *self.local(record, "records[i]"),
            *self.local(cell, self.for_type(cell, 1)),
        ]
        body += [*self.block(7), *(observe(*leaf) for leaf in leaves(record, self.places[-2].text)[:4])]
        body += [observe(self.places[-1].text, cell), "out[i] = h;"]
        lines += braced(
            f"PITH_FOR({name}, i, (VALUE, {name}_record, given), (IN, uint64_t, bits), (IN, double, reals),\n"
            f"         (INOUT, {name}_record, records), (INOUT, {name}_cell, cells), (OUT, uint64_t, out))",
            body,
        )
        return Kernel(self.seed, name, "\n".join(lines) + "\n", record, cell)

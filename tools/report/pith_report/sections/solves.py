"""How the residuals fell, in the files of `pith solve --history`."""

from collections.abc import Sequence
from dataclasses import dataclass

from .. import words
from ..drawing.chart import Scale
from ..drawing.plane import Line, PlaneChart, Point
from ..results import Json, printable
from .parts import SPARE_STYLES, Cell, Section, Table

LEAST, MOST = 1e-30, 1e30  # what lies beyond is drawn there


@dataclass(frozen=True)
class Solve:
    name: str
    method: str
    status: str
    iterations: int
    residual: float | None
    corners: list[tuple[float, float]]  # of the iterations whose residuals are finite

    @property
    def converged(self) -> bool:
        return self.status == "converged"


def read_solve(document: Json) -> Solve:
    history = enumerate(document["history"], 1)
    return Solve(
        printable(document["matrix"]),
        printable(f"{document['method']} with {document['precond']}"),
        printable(document["status"]),
        int(document["iterations"]),
        document.get("residual"),
        [(k, min(max(value, LEAST), MOST)) for k, value in history if value is not None],
    )


def _chart(solves: Sequence[Solve]) -> PlaneChart:
    styled = list(zip(solves, SPARE_STYLES, strict=False))
    corners = [corner for solve in solves for corner in solve.corners]
    return PlaneChart(
        name="residuals",
        title="The method's estimate of the relative residual",
        legend=[(f"{solve.name.rpartition('/')[2]}, {solve.method}", style) for solve, style in styled],
        x=Scale(0, max(1.03 * max(x for x, _ in corners), 8), words.figure, logarithmic=False),
        y=Scale.around([1, *(y for _, y in corners)], words.figure),
        x_title="iterations",
        lines=[Line(solve.corners, style.colour) for solve, style in styled],
        points=[Point(*solve.corners[-1], style) for solve, style in styled],
    )


def convergence(solves: Sequence[Solve]) -> Section | None:
    drawn = [solve for solve in solves if solve.corners]
    if not solves:
        return None
    step = len(SPARE_STYLES)
    count = sum(solve.converged for solve in solves)
    return Section(
        "convergence",
        "Convergence",
        f"{count} of {words.count(len(solves), 'solve')} converged.",
        charts=[_chart(drawn[start : start + step]) for start in range(0, len(drawn), step)],
    )


def endings(solves: Sequence[Solve]) -> Section:
    rows: list[Sequence[str | Cell]] = [
        (
            solve.name,
            solve.method,
            Cell(solve.status, "" if solve.converged else "bad"),
            f"{solve.iterations:,}",
            "not finite" if solve.residual is None else words.figure(solve.residual),
        )
        for solve in solves
    ]
    table = Table("Solves", ("Matrix", "Method", "Status", "Iterations", "Residual"), rows, numeric=(3, 4))
    return Section("solves", "Solves", "Each residual here is computed afresh from x.", tables=[table])

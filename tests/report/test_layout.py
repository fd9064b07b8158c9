"""No text is clipped or lies over other text."""

import itertools
import unittest

from matplotlib.backends.backend_agg import FigureCanvasAgg
from samples import Document, crowded, document, limits, run, study

from pith_report import slides
from pith_report.drawing.canvas import Canvas, configure
from pith_report.page import WIDTHS
from pith_report.sections import compose


class Layout(unittest.TestCase):
    def assert_legible(self, canvas: Canvas) -> None:
        figure = canvas.figure
        figure.set_dpi(288)  # where rounding to pixels does not change a text's width
        FigureCanvasAgg(figure)
        ticks = [
            label for axes in figure.axes for label in (*axes.get_xticklabels(), *axes.get_yticklabels())
        ]
        texts = [
            (t.get_text(), t.get_window_extent().padded(-4)) for t in (*figure.texts, *ticks) if t.get_text()
        ]
        for text, box in texts:
            self.assertTrue(
                figure.bbox.contains(box.x0, box.y0) and figure.bbox.contains(box.x1, box.y1), text
            )
        corners = [(text, tuple(map(float, box.extents))) for text, box in texts]
        for (text, a), (other, b) in itertools.combinations(corners, 2):
            if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]:
                self.fail(f"'{text}' lies over '{other}'")

    def assert_all_legible(self, *documents: Document) -> list[Canvas]:
        configure()
        report = compose(study(*documents))
        for chart in (chart for section in report.findings for chart in (*section.charts, *section.details)):
            for width in {WIDTHS[1], WIDTHS[chart.width]}:
                with self.subTest(chart=chart.name, width=width):
                    self.assert_legible(chart.alone(width))
        deck = slides.canvases(report)
        for number, canvas in enumerate(deck, 1):
            with self.subTest(slide=number):
                self.assert_legible(canvas)
        return deck

    def test_the_whole_suite(self) -> None:
        deck = self.assert_all_legible(*crowded())
        self.assertEqual(len(deck), 13)
        self.assertEqual(
            [t.get_text() for canvas in deck for t in canvas.figure.texts if "…" in t.get_text()], []
        )

    def test_long_names_extreme_times_and_many_machines(self) -> None:
        name = "W" * 300
        runs = [
            run(name, "cuda", 1e-30, device=name),
            run(name, "openmp", 1e30),
            run(name, "openmp", 1, implementation=name),
        ]
        self.assert_all_legible(
            *(document(*runs, cpu=f"{name}{k}", limits=[limits("openmp", 1)]) for k in range(5))
        )

    def test_nothing_but_a_failure(self) -> None:
        self.assert_all_legible(document(run("a", "cuda", 1, verdict="FAIL")))

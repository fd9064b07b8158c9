"""slides.pdf: a title, a summary, machines and method, and then a slide for each finding."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import replace

from matplotlib.backends.backend_pdf import PdfPages

from .drawing.canvas import BAND, CREATOR, GRID, INK, LEADING, LOSS, MUTED, Box, Canvas, Font
from .sections import Report
from .sections.parts import Cell, Section, Table

WIDTH, HEIGHT = 960, 540
BODY = Box(40, 26, WIDTH - 80, HEIGHT - 26 - 34)
ACCENT = "#2166c4"
PALE = "#c3ccd8"
MOST_CHARTS = 3
TOPIC_WIDTH = 160


def _slide(kicker: str, headline: str) -> tuple[Canvas, Box]:
    canvas = Canvas(WIDTH, HEIGHT)
    rest = canvas.paragraph(BODY, kicker.upper(), Font(10, ACCENT, bold=True), most_lines=1)
    font = Font(20, bold=True)
    if font.width(headline) > rest.width:
        font = Font(18, bold=True)
    return canvas, canvas.paragraph(rest.inset(top=2), headline, font, most_lines=2).inset(top=3)


def _cover(report: Report) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT)
    canvas.figure.set_facecolor(INK)
    rest = canvas.paragraph(
        Box(80, 180, WIDTH - 160, 300), "PERFORMANCE REPORT", Font(13, PALE, bold=True), 1
    )
    rest = canvas.paragraph(rest.inset(top=10), report.title, Font(32, "white", bold=True), most_lines=3)
    canvas.paragraph(rest.inset(top=14), report.subtitle, Font(15, PALE), most_lines=3)
    return canvas


def _summary(report: Report) -> Canvas:
    canvas, rest = _slide("Summary", report.title)
    rest = rest.inset(top=10)
    tiles = replace(rest, height=88).columns(len(report.tiles), 10) if report.tiles else []
    canvas.fill(tiles, BAND)
    for tile, box in zip(report.tiles, tiles, strict=True):
        inner = box.inset(left=12, top=7, right=10)
        inner = canvas.paragraph(
            inner, tile.value, Font(23, LOSS if tile.bad else INK, bold=True), most_lines=1
        )
        canvas.paragraph(inner, tile.label, Font(10.5, MUTED), most_lines=3)
    rest = rest.inset(top=102 if tiles else 0)
    entries = [("Note", alert, LOSS) for alert in report.alerts]
    entries += [(section.title, section.headline, ACCENT) for section in report.findings]
    font = Font(12.5)
    for title, sentence, colour in entries:
        if rest.height < LEADING * font.size * len(font.wrap(sentence, rest.width - TOPIC_WIDTH, 2)):
            break
        canvas.paragraph(
            replace(rest, width=TOPIC_WIDTH - 5), title, replace(font, colour=colour, bold=True), most_lines=1
        )
        rest = canvas.paragraph(rest.inset(left=TOPIC_WIDTH), sentence, font, most_lines=2).inset(
            left=-TOPIC_WIDTH, top=10
        )
    return canvas


def _table(canvas: Canvas, box: Box, table: Table) -> Box:
    """Draws the rows that fit, and returns the rest of the box."""
    font, pitch, padding = Font(13), 28, 8
    room = int(box.height / pitch) - 2
    if room < 1 or not table.rows:
        return box
    cells = table.cells
    title = table.title if len(cells) <= room else f"{table.title} (the first {room} of {len(cells)})"
    canvas.text(box.x, box.y + pitch / 2, title, Font(14, bold=True))
    rows = [[Cell(heading, "quiet") for heading in table.headings], *cells[:room]]
    wanted = [
        min(max(font.width(c.text) for c in column), box.width / 3) + 2 * padding
        for column in zip(*rows, strict=True)
    ]
    widths = [width * box.width / sum(wanted) for width in wanted]
    canvas.fill([Box(box.x, box.y + (k + 1) * pitch, box.width, pitch) for k in range(1, len(rows), 2)], BAND)
    for k, row in enumerate(rows):
        x, y = box.x, box.y + (k + 1.5) * pitch
        for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
            text, own = (
                font.fit(cell.text, width - 2 * padding),
                replace(font, colour=MUTED if cell.tone else INK),
            )
            if column in table.numeric:
                canvas.text(x + width - padding, y, text, own, "right")
            else:
                canvas.text(x + padding, y, text, own)
            x += width
    return box.inset(top=(len(rows) + 1) * pitch + 22)


def _text_slide(section: Section) -> Canvas:
    canvas, rest = _slide(section.title, section.headline)
    rest = rest.inset(top=22)
    for sentence in section.sentences:
        canvas.fill([Box(rest.x, rest.y + 8, 5, 5)], ACCENT)
        rest = canvas.paragraph(rest.inset(left=18), sentence, Font(16), most_lines=2).inset(left=-18, top=20)
    for table in section.tables:
        rest = rest if table.folded else _table(canvas, rest, table)
    return canvas


def _chart_slide(section: Section) -> Canvas:
    canvas, rest = _slide(section.title, section.headline)
    font = Font(12, MUTED)
    sentences = list(section.sentences)
    while len(sentences) > 1 and len(font.wrap(" ".join(sentences), rest.width, 3)) > 2:
        sentences.pop()
    rest = canvas.paragraph(rest, " ".join(sentences), font, most_lines=2).inset(top=12)
    charts = section.charts[:MOST_CHARTS]
    boxes = rest.columns(len(charts), 24)
    size = min(chart.font_size(boxes[0], largest=12, smallest=9) for chart in charts)
    for chart, box in zip(charts, boxes, strict=True):
        chart.draw(canvas, box, Font(size))
    return canvas


def _merged(sections: Sequence[Section]) -> Iterable[Section]:
    """Both kinds of scaling share a slide."""
    by_key = {section.key: section for section in sections}
    if "sizes" in by_key and "threads" in by_key:
        sizes, threads = by_key["sizes"], by_key.pop("threads")
        by_key["sizes"] = Section(
            "scaling",
            "Scaling with threads and size",
            threads.headline,
            [sizes.headline, *sizes.sentences[:1]],
            [threads.charts[0], *sizes.charts],
        )
    return by_key.values()


def canvases(report: Report) -> list[Canvas]:
    sections = _merged([*report.background, *report.findings])
    body = [_summary(report), *(_chart_slide(s) if s.charts else _text_slide(s) for s in sections)]
    font = Font(9, MUTED)
    for number, canvas in enumerate(body, 2):
        canvas.fill([Box(BODY.x, HEIGHT - 28, BODY.width, 0.6)], GRID)
        canvas.text(
            BODY.x, HEIGHT - 17, font.fit(f"{report.title} · {report.subtitle}", BODY.width - 40), font
        )
        canvas.text(BODY.right, HEIGHT - 17, str(number), font, "right")
    return [_cover(report), *body]


def slides(report: Report) -> bytes:
    stream = io.BytesIO()
    with PdfPages(stream, metadata={"Title": report.title, "Creator": CREATOR, "CreationDate": None}) as pdf:
        for canvas in canvases(report):
            canvas.figure.savefig(pdf, format="pdf")
    return stream.getvalue()

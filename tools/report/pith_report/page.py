"""index.html, which holds its figures, and the same figures as files."""

import base64
import re
from dataclasses import dataclass
from pathlib import Path

import jinja2

from .drawing.chart import Chart
from .sections import Report

# In pixels, as the style sheet has them. A chart that spans the page is drawn again for narrow screens.
WIDTHS = {1: 352, 2: 540, 3: 1104}


@dataclass(frozen=True)
class Picture:
    path: str
    title: str
    width: int
    wide: bytes
    narrow: bytes | None


def _data_url(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


class Page:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._pictures: dict[str, Picture] = {}

    def _picture(self, chart: Chart) -> Picture:
        """Its file's name is safe and its own, whatever the workload is called."""
        stem = re.sub(r"[^a-z0-9]+", "-", chart.name.lower())[:60].strip("-")
        paths = (f"figures/{stem}{f'-{k}' if k > 1 else ''}.svg" for k in range(1, len(self._pictures) + 2))
        path = next(path for path in paths if path not in self._pictures)
        narrow = chart.svg(WIDTHS[1]) if chart.width > 1 else None
        self._pictures[path] = Picture(path, chart.title, chart.width, chart.svg(WIDTHS[chart.width]), narrow)
        return self._pictures[path]

    def files(self) -> dict[str, bytes]:
        templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters.update(picture=self._picture, data_url=_data_url)
        html = templates.get_template("index.html").render(report=self._report)
        return {
            **{path: picture.wide for path, picture in self._pictures.items()},
            "index.html": html.encode(),
        }

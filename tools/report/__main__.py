"""What `pith report` starts. Any Python 3 can run this file, and say what is lacking."""

import importlib
import sys

ADVICE = "run scripts/need-python in Pith's source, or `pip install matplotlib jinja2`, or set PITH_PYTHON"


def lacking() -> str:
    """The first requirement that this Python does not meet; empty if it meets them all."""
    if tuple(sys.version_info) < (3, 10):
        return "Python 3.10 or later"
    for name in ("matplotlib", "jinja2"):
        try:
            importlib.import_module(name)
        except ImportError:
            return "the Python module " + name
    if sys.modules["matplotlib"].__version_info__ < (3, 6):
        return "matplotlib 3.6 or later"
    return ""


if __name__ == "__main__":
    if lacking():
        sys.stderr.write(
            " ".join(["pith: report needs", lacking(), "in", sys.executable + ";", ADVICE + "\n"])
        )
        sys.exit(2)
    from pith_report.main import main

    sys.exit(main())

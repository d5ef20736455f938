"""Pictures. Matplotlib is optional, so this module only checks that it is there."""

import os
from importlib.util import find_spec
from pathlib import Path

from termweight.errors import TermweightError

PICTURE_FORMATS = ("png", "svg", "pdf")


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise TermweightError(
            "Pictures need Matplotlib, which comes with the `plot` extra. In termweight's folder, "
            'run `pip install ".[plot]"`; or anywhere, `pip install matplotlib`.'
        )


def picture_format(path: str | os.PathLike[str]) -> str:
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in PICTURE_FORMATS:
        endings = ", ".join(f".{name}" for name in PICTURE_FORMATS)
        raise TermweightError(f"Cannot save a picture as {path}. End its name in one of {endings}.")
    return ending

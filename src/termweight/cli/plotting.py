"""The option --plot, which is checked before any work is done."""

from pathlib import Path

import click

from termweight.cli.options import Decorator
from termweight.cli.paths import OUTPUT_FILE
from termweight.visual import PICTURE_FORMATS, picture_format, require_matplotlib


def plot_option(what: str) -> Decorator:
    """Gives `plot`: a Path, or None."""
    endings = " ".join(f".{name}" for name in PICTURE_FORMATS)
    return click.option(
        "--plot", type=OUTPUT_FILE, metavar="FILE", callback=_checked, help=f"{what}: {endings}."
    )


def _checked(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path is not None:
        picture_format(path)
        require_matplotlib()
    return path

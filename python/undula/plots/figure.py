"""The style, layout and saving that all figures share."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
import matplotlib.style
from matplotlib.figure import Figure

WIDTH_INCHES = 11.0
DOTS_PER_INCH = 130


@dataclass(frozen=True)
class Picture:
    """A figure of one monitor, with what sets it apart in its file name and title."""

    figure: Figure
    name: tuple[str, ...]
    title: str


@contextmanager
def plain_style() -> Iterator[None]:
    """Ignore the user's matplotlibrc, and never read a `$` in a name as mathematics."""
    with (
        matplotlib.style.context("default"),
        mpl.rc_context({"text.parse_math": False, "axes.titlesize": "medium"}),
        warnings.catch_warnings(),
    ):
        # A name in a script that the font lacks is drawn as boxes, which is warning enough.
        warnings.filterwarnings("ignore", "(?s)Glyph .* missing from|Matplotlib currently does not")
        yield


def new_figure(height_inches: float) -> Figure:
    return Figure(figsize=(WIDTH_INCHES, height_inches), layout="constrained")


def panel_layout(panels: int, aspect: float) -> tuple[int, int, float]:
    """Rows, columns and the figure's height, for panels whose height over width is `aspect`."""
    columns = min(panels, 1 if aspect < 0.2 else 2 if aspect < 0.75 else 3 if aspect < 2.5 else 6)
    rows = math.ceil(panels / columns)
    return rows, columns, height_for(rows, columns, aspect)


def height_for(rows: int, columns: int, aspect: float) -> float:
    panel_width = (WIDTH_INCHES - 1.4) / columns - 0.5
    return min(max(rows * (panel_width * aspect + 0.65) + 0.6, 4.0), 12.0)


def spread(count: int, most: int) -> list[int]:
    """Up to `most` of `count` indices, evenly from the first to the last."""
    shown = min(count, most)
    return [(count - 1) * n // max(shown - 1, 1) for n in range(shown)]


def one_line(text: str, length: int) -> str:
    """`text` without control characters, and less its middle if it is longer than `length`."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-(length // 2) :]}"


def save(figure: Figure, title: str, path: Path) -> None:
    figure.suptitle(one_line(title, 100))
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=DOTS_PER_INCH)

"""Cutting a region into planes and lines that can be drawn, and which way up to draw them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from numpy.typing import NDArray

from undula.plots.image import ColourScale, on_even_pixels, outer_edges, stride_for
from undula.plots.outlines import Outlines
from undula.plots.units import length_unit, unit_for

VALUES_PER_READ = 4_000_000
LONGEST_LABORATORY_METRES = 10.0


def z_is_depth(physics: str, placed: Iterable[xr.Dataset | xr.DataArray]) -> bool:
    """True for seismic work: elastic, or acoustic over a longer distance than ultrasound goes."""
    if physics != "acoustic":
        return physics == "elastic"
    coordinates = [item.coords for item in placed]
    for axis in "xyz":
        names = (axis, f"source_{axis}")
        found = [
            each[name].values.ravel() for each in coordinates for name in names if name in each
        ]
        positions = np.concatenate([np.empty(0), *found])
        if positions.size and np.ptp(positions) > LONGEST_LABORATORY_METRES:
            return True
    return False


def blocks(field: xr.DataArray) -> Iterator[tuple[int, NDArray[Any]]]:
    """All of a field in order, a little at a time: each piece flat, after its flat offset."""
    per_item = math.prod(field.shape[1:])
    items = max(VALUES_PER_READ // per_item, 1)
    for first in range(0, len(field), items):
        if per_item <= VALUES_PER_READ:
            yield first * per_item, field[first : first + items].values.ravel()
        else:
            for offset, values in blocks(field[first]):
                yield first * per_item + offset, values


@dataclass(frozen=True)
class Section:
    """A plane, a line or a point of a field."""

    values: xr.DataArray
    axes: str  # those that it spans, in the order x, y, z
    name: tuple[str, ...]
    place: str


def sections(field: xr.DataArray, through: Mapping[str, int] | None = None) -> Iterator[Section]:
    """Three planes of a volume, through its middle unless told; anything smaller, whole."""
    name = str(field.name)
    unit = length_unit(field)
    through = through or {axis: field.sizes[axis] // 2 for axis in "xyz"}
    spanned = "".join(axis for axis in "xyz" if field.sizes[axis] > 1)
    for axes in ("xy", "xz", "yz") if spanned == "xyz" else (spanned,):
        across = {axis: through[axis] for axis in "xyz" if axis not in axes}
        values = field.isel(across)
        place = ", ".join(f"{axis} = {unit.format(values[axis])}" for axis in across)
        yield Section(values, axes, (name, axes) if spanned == "xyz" else (name,), place)


class Plane:
    """A section with two axes, thinned to what an image can show."""

    def __init__(self, section: Section, z_down: bool) -> None:
        self._horizontal, self._vertical = section.axes[0], section.axes[1]
        self._is_inverted = z_down and self._vertical == "z"
        whole = section.values
        self.values = whole.isel(
            {axis: slice(None, None, stride_for(whole.sizes[axis])) for axis in section.axes}
        )
        self.unit = unit_for(whole[self._horizontal], whole[self._vertical])
        self._across = self.unit.convert(self.values[self._horizontal])
        self._up = self.unit.convert(self.values[self._vertical])
        self.aspect = float(np.ptp(outer_edges(self._up)) / np.ptp(outer_edges(self._across)))

    def show(self, panel: Axes, scale: ColourScale, values: NDArray[np.float64]) -> None:
        scale.show(panel, values, self._across, self._up)
        outlines = self.values.attrs.get("outlines", Outlines())
        outlines.draw(panel, self.values, self._horizontal + self._vertical, self.unit)
        panel.set(xlabel=self.unit.label(self._horizontal), ylabel=self.unit.label(self._vertical))
        if self._is_inverted:
            panel.invert_yaxis()

    def show_instead(self, panel: Axes, scale: ColourScale, values: NDArray[np.float64]) -> None:
        """Replace the values that `show` drew."""
        panel.images[0].set_data(on_even_pixels(scale.paint(values), self._up, self._across))

"""A probe over many shots: shot gathers, or a B-scan for each of one or two points."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from undula.plots.figure import Picture, spread
from undula.plots.image import stride_for
from undula.plots.probe import Gather, draw_gathers, peaks_over_time, position_axis, read_gather
from undula.plots.sections import VALUES_PER_READ
from undula.plots.units import length_unit, position_text

MOST_GATHERS = 6
MOST_B_SCANS = 2


def draw_survey(field: xr.DataArray) -> Iterator[Picture]:
    shots, _, points = field.shape
    if points <= MOST_B_SCANS:
        gathers = [_b_scan(field, point) for point in range(points)]
        title = f"{field.name}, B-scan of {shots} shots"
    else:
        gathers = [_shot_gather(field, shot) for shot in spread(shots, MOST_GATHERS)]
        title = f"{field.name}, {len(gathers)} of {shots} shots"
    yield Picture(draw_gathers(field, gathers), (str(field.name),), title)


def _shot_gather(field: xr.DataArray, shot: int) -> Gather:
    traces = field.isel(shot=shot)
    source = position_text(traces, length_unit(field, "source_"), "source_")
    return read_gather(traces, f"shot {shot}\nsource at {source}")


def _b_scan(field: xr.DataArray, point: int) -> Gather:
    shots, records, _ = field.shape
    label, positions = position_axis(field, "source_")
    kept = slice(None, None, stride_for(shots))
    traces = field.isel(shot=kept, point=point)
    shots_per_read = max(VALUES_PER_READ // records, 1)
    columns = [
        peaks_over_time(traces[first : first + shots_per_read].compute().T, stride_for(records))
        for first in range(0, len(traces), shots_per_read)
    ]
    return Gather(np.hstack(columns), label, positions[kept], f"point {point}")

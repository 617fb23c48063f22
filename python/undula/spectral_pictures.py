"""The monitors whose variables are drawn together, against frequency."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import xarray as xr

from undula.plots.far_field import draw_far_field
from undula.plots.figure import Picture
from undula.plots.flux import draw_emission, draw_flux, draw_orders
from undula.plots.modes import draw_modes
from undula.plots.network import draw_network


@dataclass(frozen=True)
class SpectralDrawing:
    draw: Callable[[xr.Dataset], Iterator[Picture]]
    variables: tuple[str, ...]  # those that it cannot do without
    axes: tuple[str, ...] = ()  # those that they must have, besides frequency
    takes_every_shot: bool = False

    def fits(self, monitor: xr.Dataset) -> bool:
        one_shot = monitor.isel(shot=0, missing_dims="ignore")
        return all(
            name in one_shot
            and one_shot[name].dims[:1] == ("frequency",)
            and set(self.axes) <= set(one_shot[name].dims)
            for name in self.variables
        )


SPECTRAL_DRAWINGS = {
    "emission": SpectralDrawing(draw_emission, ("power", "purcell")),
    "flux": SpectralDrawing(draw_flux, ("power",)),
    "orders": SpectralDrawing(draw_orders, ("forward_power", "backward_power")),
    "far_field": SpectralDrawing(draw_far_field, ("directivity",), ("phi",)),
    "mode": SpectralDrawing(draw_modes, ("effective_index", "forward", "backward"), ("mode",)),
    "s_parameters": SpectralDrawing(draw_network, ("s",), ("port",), takes_every_shot=True),
}

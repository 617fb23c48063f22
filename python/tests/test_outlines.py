"""The outlines of shapes over the picture of a field."""

import numpy as np
import xarray as xr

from undula.plots.magnitude import draw_magnitude
from undula.plots.outlines import Outlines

ALONG = (np.arange(10) + 0.5) * 1e-3


def on_plane(values, z):
    coordinates = {
        axis: (axis, at, {"units": "m"})
        for axis, at in zip("zyx", ([z], ALONG, ALONG), strict=True)
    }
    return xr.DataArray(values[None], coordinates, ("z", "y", "x"), "p", {"units": "Pa"})


def lines_over_a_field(z):
    material = np.zeros((10, 10), int)
    material[2:5, 3:8] = 1
    outlines = Outlines([on_plane(material, 0.0).squeeze("z")])
    (picture,) = draw_magnitude(
        on_plane(np.ones((10, 10)), z).assign_attrs(outlines=outlines), "peak"
    )
    return [line.get_xydata() for line in picture.figure.axes[0].lines if len(line.get_xdata()) > 1]


def test_a_shape_is_outlined_where_it_lies():
    (points,) = lines_over_a_field(0.0)
    np.testing.assert_allclose(
        [np.nanmin(points, axis=0), np.nanmax(points, axis=0)], [[3, 2], [8, 5]]
    )


def test_another_planes_shapes_are_not():
    assert lines_over_a_field(1e-3) == []

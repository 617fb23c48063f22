"""Pennes' equation, against its exact solutions."""

import numpy as np
import pytest
import xarray as xr

from undula import InputError
from undula.heat import Tissue, pennes

CAPACITY = 1090 * 3420


def test_a_gaussian_focus_warms_and_cools_as_it_should():
    x = np.linspace(-8e-3, 8e-3, 81)
    heating = xr.DataArray(1e7 * np.exp(-(x[:, None] ** 2 + x**2) / 2e-6), {"z": x, "x": x})
    got = pennes(heating.expand_dims(y=[0.0]), [(10, 0.5), (5, 0)], Tissue(perfusion=0))
    diffusivity = 0.49 / CAPACITY

    def rise(time):
        return 5e6 * 1e-6 / (2 * 0.49) * np.log1p(2 * diffusivity * np.maximum(time, 0) / 1e-6)

    wanted = rise(got.time) - rise(got.time - 10)
    np.testing.assert_allclose(got.hottest - 37, wanted, rtol=0.004)
    assert got.peak_temperature.max() == got.hottest.max()
    assert got.temperature.max() == got.hottest[-1]


def test_blood_cools_and_the_dose_doubles_with_each_degree():
    heating = xr.DataArray([1e5, 8e5], {"x": [0, 1e-3]})
    tissue = Tissue(conductivity=0, perfusion=0.02)
    got = pennes(heating, [(60, 1)], tissue)
    time = np.linspace(0, 60, 6001)[:, None]
    celsius = 37 - heating.values / 76e3 * np.expm1(-76e3 / CAPACITY * time)
    np.testing.assert_allclose(got.temperature - 37, celsius[-1] - 37, rtol=0.002)
    dose = np.mean(np.where(celsius > 43, 0.5, 0.25) ** (43 - celsius), axis=0)
    np.testing.assert_allclose(got.dose, dose, rtol=0.01)


def test_heat_crosses_layers_as_through_resistors():
    z = np.arange(1, 20) * 1e-4
    heating = xr.DataArray(1e7 * (np.arange(1, 20) == 5), {"z": z})
    conductivity = xr.DataArray([0.2, 0.6], {"z": [0, 2.1e-3]})
    got = pennes(heating, [(60, 1)], Tissue(conductivity=conductivity, perfusion=0))
    below, above = 5e-4 / 0.2, 5.5e-4 / 0.2 + 9.5e-4 / 0.6
    assert got.hottest[-1] - 37 == pytest.approx(1e3 / (1 / below + 1 / above), rel=1e-3)


@pytest.mark.parametrize(
    ("heating", "exposure", "tissue", "message"),
    [
        (xr.DataArray([[1.0]], {"shot": [0], "x": [0]}), [(1, 1)], None, "one shot"),
        (xr.DataArray([np.nan], {"x": [0]}), [(1, 1)], None, "missing"),
        (xr.DataArray([1.0], {"x": [0]}), [(-1, 1)], None, "a time above 0"),
        (xr.DataArray([1.0], {"x": [0]}), [(1, 1)], Tissue(density=0), "density"),
    ],
)
def test_mistakes_are_named(heating, exposure, tissue, message):
    with pytest.raises(InputError, match=message):
        pennes(heating, exposure, tissue)

"""The maps of topology optimisation."""

import numpy as np
import pytest

from undula.design import project, smooth, thinness, too_thin

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize("periodic", [False, True])
def test_each_map_has_the_gradient_of_its_differences(periodic):
    density, weights, step = RANDOM.uniform(size=(3, 13, 17))

    def objective(density):
        smoothed, unsmooth = smooth(density, 3.5, periodic)
        solid, unproject = project(smoothed, 8)
        penalty, by_smoothed = thinness(smoothed, 3.5, 4, 8, periodic)
        return np.sum(weights * solid) + 1e3 * penalty, unsmooth(
            unproject(weights) + 1e3 * by_smoothed
        )

    slope = (objective(density + 1e-6 * step)[0] - objective(density - 1e-6 * step)[0]) / 2e-6
    assert np.sum(objective(density)[1] * step) == pytest.approx(slope, rel=1e-6)


def test_smoothing_keeps_a_level_and_spreads_a_pixel_into_a_cone():
    np.testing.assert_allclose(smooth(np.full((5, 6), 0.3), 4)[0], 0.3)
    np.testing.assert_allclose(
        smooth(np.eye(7)[3], 3)[0], np.array([0, 1, 2, 3, 2, 1, 0]) / 9, atol=1e-15
    )


@pytest.mark.parametrize("inverted", [False, True])
def test_only_what_is_too_thin_is_penalised(inverted):
    def penalty(width):
        strip = np.tile(abs(np.arange(61) - 30) <= width / 2, (9, 1)) != inverted
        return thinness(smooth(strip.astype(float), 10)[0], 10, 10, 64)[0]

    assert penalty(7) > 1e-4 > 1e3 * penalty(15)


@pytest.mark.parametrize(("length", "pixels"), [(2.5, 3), (5, 5), (10, 10)])
def test_a_strip_is_too_thin_until_it_is_as_wide_as_the_length(length, pixels):
    def strip(width):
        return np.tile((np.arange(40) >= 12) & (np.arange(40) < 12 + width), (9, 1))

    np.testing.assert_array_equal(too_thin(strip(pixels - 1), length), strip(pixels - 1))
    assert not too_thin(strip(pixels), length).any()

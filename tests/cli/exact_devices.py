"""Exact solutions for resonators, emitters, layers and bends, for exp(-i omega t)."""

import numpy as np
from scipy.constants import c
from scipy.optimize import brentq, newton
from scipy.special import h1vp, hankel1, jv, jvp, yv, yvp


def disk_resonance(index, order, guess, e_along_axis=True):
    """The complex k a of a dielectric cylinder's mode."""
    weight = index if e_along_axis else 1 / index

    def mismatch(size):
        inside = weight * jvp(order, index * size) / jv(order, index * size)
        return inside - h1vp(order, size) / hankel1(order, size)

    return newton(mismatch, guess - 1e-3j)


def ring_resonance(index, inner, outer, order, guess):
    """The complex wavenumber of a mode of a ring in vacuum, whose H lies along the axis."""

    def mismatch(size):
        k = size / outer
        slope = index * jvp(order, k * inner) / jv(order, k * inner)
        of_j = yvp(order, index * k * inner) - slope * yv(order, index * k * inner)
        of_y = slope * jv(order, index * k * inner) - jvp(order, index * k * inner)
        field = of_j * jv(order, index * size) + of_y * yv(order, index * size)
        rise = of_j * jvp(order, index * size) + of_y * yvp(order, index * size)
        return rise / (index * field) - h1vp(order, size) / hankel1(order, size)

    return newton(mismatch, guess * outer - 1e-3j) / outer


def layers_response(permittivities, thicknesses, frequency, sine, s_polarized):
    """r at the first interface and t at the last: of E for s, and of H for p.

    The first and the last permittivity are of half-spaces; `sine` is that in vacuum.
    """
    across = np.sqrt(np.asarray(permittivities, complex) - sine**2)
    admittances = across if s_polarized else across / np.asarray(permittivities)
    field, slope = 1, admittances[-1]
    for root, admittance, thickness in zip(
        across[-2:0:-1], admittances[-2:0:-1], thicknesses[::-1], strict=True
    ):
        phase = 2 * np.pi * frequency / c * root * thickness
        field, slope = (
            field * np.cos(phase) - 1j * slope * np.sin(phase) / admittance,
            slope * np.cos(phase) - 1j * field * np.sin(phase) * admittance,
        )
    incident = (field + slope / admittances[0]) / 2
    return field / incident - 1, 1 / incident


def dipole_over_mirror(size, upright):
    """The Purcell factor, given twice the wavenumber times the height."""
    near = np.cos(size) / size**2 - np.sin(size) / size**3
    return 1 - 3 * near if upright else 1 - 1.5 * (np.sin(size) / size + near)


def slab_index(core, cladding, width, wavelength, number=0, te=True):
    ratio = 1 if te else (core / cladding) ** 2

    def mismatch(index):
        inside, outside = np.sqrt(core**2 - index**2), np.sqrt(index**2 - cladding**2)
        return (
            2 * np.pi / wavelength * width * inside
            - 2 * np.arctan(ratio * outside / inside)
            - number * np.pi
        )

    return brentq(mismatch, cladding + 1e-12, core - 1e-12, xtol=1e-14)


def bent_slab_index(core, cladding, width, radius, wavelength):
    """Of the first mode whose E lies along the axis of the bend, if it loses little."""
    k = 2 * np.pi / wavelength
    inner, outer = k * (radius - width / 2), k * (radius + width / 2)

    def mismatch(index):
        order = index * k * radius
        slope = cladding * jvp(order, cladding * inner) / jv(order, cladding * inner)
        of_j = core * yvp(order, core * inner) - slope * yv(order, core * inner)
        of_y = slope * jv(order, core * inner) - core * jvp(order, core * inner)
        field = of_j * jv(order, core * outer) + of_y * yv(order, core * outer)
        rise = core * (of_j * jvp(order, core * outer) + of_y * yvp(order, core * outer))
        return rise / field - cladding * h1vp(order, cladding * outer) / hankel1(
            order, cladding * outer
        )

    index = newton(lambda each: mismatch(each).real, slab_index(core, cladding, width, wavelength))
    return index - 1j * mismatch(index).imag * 2e-6 / (
        mismatch(index + 1e-6) - mismatch(index - 1e-6)
    )


def rod_scattering_width(relative_index, size, e_along_axis):
    """Times the wavenumber around it; `size` is that times the radius."""
    orders = np.arange(-25, 26)
    weight = relative_index if e_along_axis else 1 / relative_index
    inside = weight * jvp(orders, relative_index * size) / jv(orders, relative_index * size)
    scattered = (inside * jv(orders, size) - jvp(orders, size)) / (
        inside * hankel1(orders, size) - h1vp(orders, size)
    )
    return 4 * np.sum(abs(scattered) ** 2)

"""Waves in uniform anisotropic rock, as sums over plane waves."""

import numpy as np

PAIRS = np.array([[0, 5, 4], [5, 1, 3], [4, 3, 2]])
FIRST, SECOND = np.array([[0, 1, 2, 1, 0, 0], [0, 1, 2, 2, 2, 1]])


def ricker(time, frequency):
    a = (np.pi * (frequency * time - 1.5)) ** 2
    return (1 - 2 * a) * np.exp(-a)


def turn(tilt=0, azimuth=0):
    (c, d), (s, t) = np.cos(np.radians([tilt, azimuth])), np.sin(np.radians([tilt, azimuth]))
    return np.array([[d, -t, 0], [t, d, 0], [0, 0, 1]]) @ [[c, 0, s], [0, 1, 0], [-s, 0, c]]


def tensor_of(rock):
    """The stiffness of a material of a config, with its four indices."""
    if "stiffness" in rock:
        c = np.array(rock["stiffness"])
    else:
        c33, c55 = (rock["density"] * rock[speed] ** 2 for speed in ("vp", "vs"))
        c11, c66 = c33 * (1 + 2 * rock.get("epsilon", 0)), c55 * (1 + 2 * rock.get("gamma", 0))
        c13 = np.sqrt((c33 - c55) * (c33 * (1 + 2 * rock.get("delta", 0)) - c55)) - c55
        c = np.diag([0.0, 0, 0, c55, c55, c66])
        c[:3, :3] = [[c11, c11 - 2 * c66, c13], [c11 - 2 * c66, c11, c13], [c13, c13, c33]]
    axes = [turn(rock.get("tilt", 0), rock.get("azimuth", 0))] * 4
    return np.einsum(
        "ia,jb,kc,ld,abcd->ijkl", *axes, c[PAIRS[:, :, None, None], PAIRS], optimize=True
    )


def matrix_of(rock):
    return tensor_of(rock)[FIRST, SECOND][:, FIRST, SECOND]


def force_in_rock(rock, force, offset, times, frequency, axes):
    """The velocity (time, component) of a force with a Ricker wavelet; `axes` are the grid's.

    A constant Q, if there is one, is that of all moduli. The speeds hold at the peak frequency.
    """
    stiffness = tensor_of(rock) / rock["density"]
    speeds = np.sqrt([np.linalg.eigvalsh(stiffness[:, a, :, a]) for a in range(3)])
    top = 2 * np.pi * 3.6 * frequency / speeds.min()
    period = np.linalg.norm(offset) + 1.1 * speeds.max() * times[-1]
    reach = int(1.4 * top * period / (2 * np.pi))
    line = 2 * np.pi / period * np.arange(-reach, reach + 1)
    k = np.stack(np.meshgrid(*(line if a in axes else [0] for a in range(3))), -1).reshape(-1, 3)
    k = k[np.linalg.norm(k, axis=1) < 1.4 * top]
    squares, modes = np.linalg.eigh(np.einsum("ijkl,nj,nl->nik", stiffness, k, k, optimize=True))
    taper = np.cos(k @ offset) * np.exp(-((np.linalg.norm(k, axis=1) / top) ** 12))
    shares = modes * (np.asarray(force) @ modes)[:, None] * taper[:, None, None]
    # Waves of nearly one frequency share a response.
    width = 0.1 / times[-1]
    place = np.sqrt(abs(squares)).ravel() / width
    low, count = place.astype(int), int(place.max()) + 2
    weights = [
        np.bincount(low, each * (1 - place + low), count)
        + np.bincount(low + 1, each * (place - low), count)
        for each in shares.transpose(1, 0, 2).reshape(3, -1)
    ]
    size, damping = 2 * len(times), 4 / times[-1]
    s = damping + 2j * np.pi * np.fft.rfftfreq(size, times[1])
    kept = s.imag < 2 * np.pi * 4.5 * frequency
    power = np.arctan(1 / rock.get("qp", np.inf)) / np.pi
    relaxed = (s[kept] / (2 * np.pi * frequency)) ** (2 * power) * np.cos(np.pi * power / 2) ** 2
    spectra = np.zeros((3, s.size), complex)
    spectra[:, kept] = weights @ (
        s[kept] / (s[kept] ** 2 + np.outer((width * np.arange(count)) ** 2, relaxed))
    )
    spectra *= np.fft.rfft(ricker(times, frequency) * np.exp(-damping * times), size)
    traces = np.fft.irfft(spectra, size)[:, : len(times)] * np.exp(damping * times)
    return traces.T / (rock["density"] * period ** len(axes))


def acoustic_speed(rock, angle):
    """Alkhalifah's phase speed, at an angle to the axis."""
    ellipse = 1 + 2 * rock["epsilon"] * np.sin(angle) ** 2
    bulge = 2 * (rock["epsilon"] - rock["delta"]) * np.sin(2 * angle) ** 2
    return rock["vp"] * np.sqrt((ellipse + np.sqrt(ellipse**2 - bulge)) / 2)


def acoustic_arrival(rock, offset):
    """The travel time: that of the last of the plane waves that left the source together."""
    along = offset @ turn(rock.get("tilt", 0), rock.get("azimuth", 0))[:, 2]
    across = np.sqrt(max(offset @ offset - along**2, 0))
    angles = np.linspace(0, np.pi, 3601)
    return np.max((along * np.cos(angles) + across * np.sin(angles)) / acoustic_speed(rock, angles))

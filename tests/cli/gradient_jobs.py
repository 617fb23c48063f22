"""Small jobs for gradients, each with its parameters and the datasets to differentiate."""

import numpy as np

INF = float("inf")
VP, VS, DENSITY, QP, QS = (
    f"materials.earth.{name}" for name in ("vp", "vs", "density", "qp", "qs")
)


def rough(level, shape=(7, 9), seed=0, spread=0.05):
    """Its last sample is the largest, and is left alone, since it sets the step and the layers."""
    values = level * np.random.default_rng(seed).uniform(1 - spread, 1 + spread, shape)
    values.flat[-1] = level * (1 + 2 * spread)
    return values


def earth(physics="acoustic", width=0, fields=("p",), source=None, **more):
    line = {"from": [3, width / 3, 4], "to": [171, width / 2, 97], "count": 5}
    wavelet = {"type": "ricker", "frequency": 12 if physics == "elastic" else 25}
    first = {"type": "point", "position": [63, width / 2, 17], "waveform": wavelet}
    return {
        "physics": physics,
        "precision": "double",
        "grid": {"min": [0, 0, 0], "max": [180, width, 120], "spacing": 10},
        "time": {"duration": 0.3, "step": 1.2e-3},
        "boundaries": {"absorbing_cells": 8},
        "materials": {
            "earth": {"vp": 2500, "density": 2000} | ({"vs": 1400} if physics == "elastic" else {})
        },
        "background": "earth",
        "sources": [first | (source or {})],
        "monitors": {"rx": {"type": "probe", "fields": list(fields), "line": line}},
    } | more


def solid(**more):
    return earth(
        "elastic", **({"fields": ("vz", "vx"), "source": {"direction": [0.6, 0.3, 0.8]}} | more)
    )


def with_body(job, **rock):
    job["materials"]["body"] = rock
    return job | {
        "geometry": [{"shape": "sphere", "center": [97, 0, 63], "radius": 27, "material": "body"}]
    }


def walls(**faces):
    return {"boundaries": {"absorbing_cells": 8} | faces}


def tones():
    job = earth(source={"waveform": {"type": "sine", "frequency": 25}}, time={"duration": 0.6})
    region = {"min": [100, 0, 50], "max": [140, 0, 80]}
    return job | {
        "monitors": {"rx": {"type": "dft", "fields": ["p"], "frequencies": [25]} | region}
    }


def directed_fluid_cases():
    def rock(job, **more):
        job["materials"]["earth"] |= {"epsilon": 0.2, "delta": 0.05, "tilt": 30} | more
        return job

    def models(**levels):
        return {
            f"materials.earth.{name}": rough(level, seed=len(name))
            for name, level in levels.items()
        }

    between_walls = earth(**walls(z_min="free", z_max="rigid", x="periodic"))
    return {
        "directed fluid": (
            rock(earth()),
            models(vp=2500, epsilon=0.2, delta=0.05, tilt=30),
            ["rx/p"],
        ),
        # The least density would move the absorbing layers, which a gradient holds still.
        "directed fluid, walls": (
            rock(between_walls),
            models(vp=2500, density=2000, delta=0.3),
            ["rx/p"],
        ),
        "directed fluid, at first isotropic": (
            with_body(earth(**walls(all="rigid")), vp=2100, density=2000, tilt=30, epsilon=0.1),
            {f"materials.body.{name}": np.zeros((4, 5)) for name in ("epsilon", "delta")},
            ["rx/p"],
        ),
        "directed fluid, lossy": (
            rock(earth()),
            models(epsilon=0.2) | {QP: 1 / rough(1 / 20)},
            ["rx/p"],
        ),
        "directed fluid, 3D": (
            rock(earth(width=40, time={"duration": 0.12}, **walls(y="rigid"))),
            {"materials.earth.azimuth": 25.0, "materials.earth.delta": 0.1},
            ["rx/p"],
        ),
    }


def mechanical_cases():
    moment = {"type": "moment", "tensor": {"xx": 1e9, "xz": 4e8, "zz": -3e8}}
    elastic = {VP: rough(2500), VS: rough(1400, seed=1), DENSITY: rough(2000, seed=2)}
    # The lowest Q has the fastest unrelaxed speed.
    lossy = {QP: 1 / rough(1 / 40, seed=3), QS: 1 / rough(1 / 25, seed=4)}
    thomsen = {
        f"materials.earth.{name}": rough(level, seed=seed)
        for seed, (name, level) in enumerate({"epsilon": 0.2, "delta": 0.05, "gamma": 0.1}.items())
    }
    fractured = solid(boundaries={"z_min": "free"})
    fractured["materials"]["earth"] |= {"epsilon": 0.1, "tilt": 90, "qp": 40, "qs": 25}
    angles = {f"materials.earth.{name}": rough(35, seed=len(name)) for name in ("tilt", "azimuth")}
    tilted = solid(fields=("vy", "ux"), boundaries={"z_min": "free", "absorbing_cells": 8})
    tilted["materials"]["earth"] |= {"gamma": 0.1, "qp": 40, "qs": 25}
    sensing = solid(fields=("exz", "p"))
    path = [[20, 0, 30], [100, 0, 40], [150, 0, 100]]
    sensing["monitors"]["das"] = {"type": "fibre", "path": path, "gauge_length": 35}
    two = earth()
    two["sources"].append(two["sources"][0] | {"position": [120, 0, 80]})
    return {
        "thomsen": (
            solid(fields=("vz", "vy")),
            thomsen | {VS: rough(1400, seed=1)},
            ["rx/vz", "rx/vy"],
        ),
        "fractured": (fractured, {"materials.earth.delta": -0.05, VS: 1400.0}, ["rx/vz"]),
        "tilted": (
            tilted,
            angles | {"materials.earth.epsilon": rough(0.2), VS: 1400.0},
            ["rx/vy", "rx/ux"],
        ),
        "sensing": (sensing, {VS: rough(1400)}, ["rx/exz", "rx/p", "das/strain_rate"]),
        "pressure": (two, {VP: rough(2500)}, ["rx/p"]),
        "walls": (
            earth(**walls(z_min="free", z_max="rigid", x="periodic")),
            {VP: rough(2500)},
            ["rx/p"],
        ),
        "finer model": (
            earth(),
            {VP: rough(2500, (31, 47)), DENSITY: rough(2000, (5, 4))},
            ["rx/p"],
        ),
        "lossy fluid": (
            earth(),
            {VP: rough(2500), DENSITY: rough(2000, seed=1), QP: rough(20)},
            ["rx/p"],
        ),
        "tone": (tones(), {VP: rough(2500)}, ["rx/p"]),
        "3D fluid": (
            earth(width=40, time={"duration": 0.15}),
            {VP: rough(2500, (3, 4, 5))},
            ["rx/p"],
        ),
        "fluid body": (
            with_body(earth(), vp=2100, density=2300),
            {
                # A ball that just touches the side of a cell has two slopes there.
                "geometry.0.radius": 22.9,
                "geometry.0.center": [91.7, 0, 66.1],
                "materials.body.vp": 2100.0,
                DENSITY: 2000.0,
            },
            ["rx/p"],
        ),
        "solid": (solid(fields=("vz", "vy")), elastic, ["rx/vz", "rx/vy"]),
        "moment": (
            solid(source=moment, fields=("sxx", "sxz"), **walls(z_min="free")),
            elastic,
            ["rx/sxx", "rx/sxz"],
        ),
        "3D solid, walls": (
            solid(
                width=40,
                time={"duration": 0.15, "step": 1.2e-3},
                **walls(z_min="free", y_max="free", x="periodic"),
            ),
            {
                VP: rough(2500, (3, 4, 5)),
                VS: rough(1400, (13, 5, 19), seed=1),
                DENSITY: rough(2000, (4,), seed=2),
            },
            ["rx/vz", "rx/vx"],
        ),
        "force on a free face": (
            solid(
                source={"position": [63, 0, 4], "direction": [0.6, 0, 0.8]}, **walls(z_min="free")
            ),
            {DENSITY: rough(2000, (13, 19))},
            ["rx/vz"],
        ),
        "model and number": (solid(), {VP: rough(2500), DENSITY: 2000.0}, ["rx/vz"]),
        "survey of densities": (
            earth(survey={"positions": [[63, 0, 17], [120, 0, 80], [31, 0, 55]]}),
            {
                VP: {"file": rough(2.5), "unit": "km/s", "axes": "xz"},
                DENSITY: rough(2000, (13, 19), seed=1),
            },
            ["rx/p"],
        ),
        "lossy solid": (
            solid(source=moment, **walls(z_min="free", x_max="rigid")),
            elastic | lossy,
            ["rx/vx"],
        ),
        "solid body": (
            with_body(solid(**walls(z_min="free")), vp=2100, vs=1100, density=2300, qp=30, qs=20),
            {VS: rough(1400), "materials.body.qs": 20.0, "materials.body.density": 2300.0},
            ["rx/vz"],
        ),
    }


PERMITTIVITY, CONDUCTIVITY = "materials.design.permittivity", "materials.design.conductivity"
BAND = {"type": "pulse", "band": [170e12, 220e12]}
TONES = {"frequencies": [185e12, 205e12]}


def micro(*values):
    return [1e-6 * value for value in values]


def optics(source, monitor, **more):
    box = {"shape": "box", "min": micro(-0.33, -0.27, -INF), "max": micro(0.31, 0.27, INF)}
    return {
        "physics": "maxwell",
        "precision": "double",
        "grid": {"min": micro(-1, -0.9, 0), "max": micro(1, 0.9, 0), "spacing": 0.05e-6},
        "time": {"duration": 200e-15, "accept_unconverged": True},
        "materials": {"design": {"permittivity": 3}},
        "geometry": [box | {"material": "design"}],
        "sources": [source | {"waveform": BAND}],
        "monitors": {"it": monitor},
    } | more


def pixels(values):
    return {"file": values, "min": micro(-0.3, -0.25, 0), "max": micro(0.3, 0.25, 0)}


def square(size):
    return {"min": micro(-size, -size, 0), "max": micro(size, size, 0)}


def line_at(x):
    return {"min": micro(x, -INF, 0), "max": micro(x, INF, 0)}


def guided(monitor):
    job = optics({"type": "port", "port": "in"}, monitor | TONES)
    strip = {
        "shape": "box",
        "min": micro(-INF, -0.15, -INF),
        "max": micro(INF, 0.15, INF),
        "material": "core",
    }
    job["materials"] |= {"core": {"library": "silicon"}}
    ports = {
        name: {
            "type": "mode",
            "min": micro(x, -0.8, 0),
            "max": micro(x, 0.8, 0),
            "direction": [-x, 0, 0],
        }
        for name, x in (("in", -0.8), ("out", 0.8))
    }
    return job | {"geometry": [strip, *job["geometry"]], "ports": ports}


def optical_cases():
    dipole = {"type": "point", "position": micro(-0.62, 0.11, 0), "direction": [0, 1, 1]}
    wave = {"type": "plane_wave", "direction": [1, 0, 0], "polarization": [0, 1, 0]}
    probe = {"type": "probe", "fields": ["Ez", "Hz"], "positions": [micro(0.71, -0.23, 0)]}
    design = {PERMITTIVITY: pixels(rough(3, (6, 7), spread=0.3))}
    fine = {PERMITTIVITY: pixels(rough(3, (23, 27), spread=0.3))}
    graded = optics(
        dipole, {"type": "dft", "fields": ["Ey", "Hx"], "positions": probe["positions"]} | TONES
    )
    graded["grid"]["refine"] = {"middle": square(0.2) | {"spacing": 0.03e-6}}
    grating = optics(
        wave | {"min": micro(-0.7, -INF, 0), "max": micro(INF, INF, 0)},
        {"type": "orders"} | line_at(0.7) | TONES,
        boundaries={"y": "periodic"},
    )
    rod = optics(
        wave | square(0.6), {"type": "far_field", "phi": [0, 70, 200]} | square(0.8) | TONES
    )
    rod["geometry"] = [
        {
            "shape": "cylinder",
            "center": micro(0.02, 0.03, 0),
            "radius": 0.23e-6,
            "material": "design",
        }
    ]
    corners = [micro(-0.31, -0.22), micro(0.27, -0.13), micro(0.04, 0.33)]
    prism = rod | {"geometry": [{"shape": "polygon", "vertices": corners, "material": "design"}]}
    resonant = optics(dipole, {"type": "flux"} | line_at(0.7) | TONES)
    resonant["materials"]["design"]["poles"] = [
        {"type": "lorentz", "strength": 1, "frequency": 260e12, "damping": 30e12}
    ]
    return {
        "traces": (
            optics(dipole, probe),
            design | {CONDUCTIVITY: pixels(rough(300, (3, 4)))},
            ["it/Ez", "it/Hz"],
        ),
        "graded": (graded, fine, ["it/Ey", "it/Hx"]),
        "grating": (grating, design, ["it/forward_power", "it/backward_tm"]),
        "box": (grating, {"geometry.0.max.0": 0.31e-6, PERMITTIVITY: 3.0}, ["it/forward_power"]),
        "rod": (rod, {"geometry.0.radius": 0.2337e-6}, ["it/E_phi", "it/directivity"]),
        "prism": (prism, {"geometry.0.vertices": corners}, ["it/cross_section"]),
        "poles": (resonant, design, ["it/power"]),
        "network": (guided({"type": "s_parameters"}), design, ["it/s"]),
        "mode": (
            guided({"type": "mode", "min": micro(0.7, -0.8, 0), "max": micro(0.7, 0.8, 0)}),
            fine,
            ["it/forward"],
        ),
    }


CASES = mechanical_cases() | directed_fluid_cases() | optical_cases()

"""`undula convert` on gprMax inputs, against a plain Yee scheme that keeps gprMax's conventions."""

import numpy as np
import pytest
import yaml

from program import datasets, undula

C, MU = 299_792_458, 1.25663706212e-6
EPSILON = 1 / (MU * C**2)
CELL, STEPS, FREQUENCY = 0.002, 260, 3e9
STEP = CELL / (C * np.sqrt(2))
HEAD = f"#domain: 0.1 0.08 0.002\n#dx_dy_dz: 0.002 0.002 0.002\n#time_window: {STEPS + 1}\n"
WAVELET = f"#waveform: ricker 1 {FREQUENCY} wave\n"
DIPOLE = "#hertzian_dipole: z 0.04 0.04 0 wave\n"


def convert(folder, text, *options, status=0):
    (folder / "model.in").write_text(text)
    return undula("convert", "model.in", "model.yaml", *options, cwd=folder, status=status).stderr


def config_of(folder, text, *options):
    convert(folder, text, *options)
    return yaml.safe_load((folder / "model.yaml").read_text())


def traces(folder, text, *options):
    convert(folder, text, *options)
    undula("run", folder / "model.yaml", "--backend", "cpu")
    return datasets(folder / "model.out")


def on_edges(cells):
    padded = np.pad(cells, 1, mode="edge")
    return (padded[1:, 1:] + padded[:-1, 1:] + padded[1:, :-1] + padded[:-1, :-1]) / 4


def yee(current, permittivity=1.0, conductivity=0.0, metal=False):
    """Ez at node (31, 26) of a closed box, for a current at (20, 20), taken at whole steps."""
    ez, hx, hy = np.zeros((51, 41)), np.zeros((51, 40)), np.zeros((50, 41))
    loss = conductivity * STEP / (2 * EPSILON * permittivity)
    gain = np.where(metal, 0, STEP / (EPSILON * permittivity * CELL * (1 + loss)))
    trace = []
    for n in range(STEPS + 1):
        trace.append(ez[31, 26])
        hx -= STEP / (MU * CELL) * np.diff(ez, axis=1)
        hy += STEP / (MU * CELL) * np.diff(ez, axis=0)
        curl = np.pad(np.diff(hy, axis=0)[:, 1:-1] - np.diff(hx, axis=1)[1:-1], 1)
        curl[20, 20] -= current(n * STEP) / CELL
        ez = (1 - loss) / (1 + loss) * ez + gain * curl
    return np.array(trace)


def ricker(time):
    a = (np.pi * FREQUENCY * (time - np.sqrt(2) / FREQUENCY)) ** 2
    return (1 - 2 * a) * np.exp(-a)


def gaussian(time):
    return np.exp(-2 * (np.pi * (FREQUENCY * time - 1)) ** 2)


def assert_same_trace(folder, text, wanted):
    got = traces(folder, f"{HEAD}#pml_cells: 0\n#rx: 0.0625 0.0515 0\n{text}")["rx1/Ez"][:, 0]
    assert abs(got - wanted).max() < 1e-4 * abs(wanted).max()


def test_objects_take_whole_cells_and_an_edge_has_the_mean_of_four(tmp_path):
    x, y = np.meshgrid(np.arange(50) + 0.5, np.arange(40) + 0.5, indexing="ij")
    soil, void = y < 23, np.hypot(x - 35, y - 12) < 4.3
    pipe, stone = np.hypot(x - 12, y - 10) < 3.1, (abs(x - 25) < 5) & (abs(y - 30) < 2)
    permittivity = np.where(on_edges(1.0 * stone) > 0, 9, on_edges(np.where(soil & ~void, 5, 1)))
    wanted = yee(ricker, permittivity, on_edges(0.02 * (soil & ~void)), on_edges(1.0 * pipe) > 0)
    objects = """
Materials may be defined after their use, and under any name.
#box: 0 0 0 0.1 0.0455 0.002 vacuum
#cylinder: 0.0704 0.024 0 0.0704 0.024 0.002 0.0086 free_space
#cylinder: 0.024 0.02 0 0.024 0.02 0.002 0.0062 pec
#box: 0.04 0.056 0 0.06 0.064 0.002 1:stone n
#material: 5 0.02 1 0 vacuum
#material: 9 0 1 0 1:stone
"""
    assert_same_trace(tmp_path, WAVELET + DIPOLE + objects, wanted)


ZETA = 2 * (np.pi * FREQUENCY) ** 2
WAVEFORMS = {
    "gaussian": gaussian,
    "gaussiandotnorm": lambda t: -np.sqrt(2 * np.e * ZETA) * (t - 1 / FREQUENCY) * gaussian(t),
    "gaussiandotdot": lambda t: -ZETA * ricker(t),
    "gaussiandoubleprime": lambda t: (
        (4 * (ZETA * (t - 1 / FREQUENCY)) ** 2 - 2 * ZETA) * gaussian(t)
    ),
    "contsine": lambda t: min(FREQUENCY * t / 4, 1) * np.sin(2 * np.pi * FREQUENCY * t),
}


@pytest.mark.parametrize("name", WAVEFORMS)
def test_waveforms(tmp_path, name):
    text = f"#waveform: {name} -2 {FREQUENCY} wave\n{DIPOLE}"
    assert_same_trace(tmp_path, text, -2 * yee(WAVEFORMS[name]))


def test_an_included_source_with_a_tabulated_waveform_starts_and_stops(tmp_path):
    times = np.arange(400) * STEP / 2
    np.savetxt(tmp_path / "w.txt", np.c_[times, ricker(times)], header="time wave", comments="")
    (tmp_path / "source.in").write_text(DIPOLE.replace("wave", f"wave {9.5 * STEP} 6e-10"))
    wanted = yee(lambda t: ricker(t - 9.5 * STEP) * (9.5 * STEP < t < 6e-10))
    assert_same_trace(tmp_path, "#excitation_file: w.txt\n#include_file: source.in\n", wanted)


def test_a_voltage_source_is_a_current_beside_its_resistance(tmp_path):
    conductivity = np.zeros((51, 41))
    conductivity[20, 20] = 1 / (50 * CELL)
    wanted = yee(lambda t: ricker(t) / 50, conductivity=conductivity)
    assert_same_trace(tmp_path, WAVELET + "#voltage_source: z 0.04 0.04 0 50 wave\n", wanted)


def test_a_model_in_3d(tmp_path):
    text = f"""#domain: 0.1 0.1 0.2\n#dx_dy_dz: 0.002 0.002 0.004\n#time_window: 1e-10\n{WAVELET}
#pml_cells: 10 10 0 10 8 10
#material: 2 0 1 0 a\n#material: 3 0 1 0 b\n#material: 4 0 1 0 c
#add_dispersion_lorentz: 1 5 2e9 {np.pi * 1e8} a
#add_dispersion_drude: 1 3e9 {np.pi * 1e8} c
#sphere: 0.05 0.05 0.1 0.01 a\n#sphere: 0.05 0.05 0.12 0.01 b b free_space
#sphere: 0.05 0.05 0.14 0.01 c
#hertzian_dipole: z 0.05 0.05 0.1 wave\n#magnetic_dipole: x 0.05 0.05 0.1 wave
#rx_array: 0.04 0.04 0.04 0.044 0.04 0.04 0.004 0 0\n#rx: 0.061 0.06 0.06 near Ex Hz
"""
    config = config_of(tmp_path, text)
    assert config["grid"]["min"] == [0.02, 0.02, 0]
    assert config["grid"]["max"] == [0.08, 0.084, 0.16]
    assert config["boundaries"] == {"z_min": "pec", "absorbing_cells": 10}
    lorentz, uniaxial, drude = config["materials"].values()
    assert lorentz["poles"] == [
        {"type": "lorentz", "strength": 5, "frequency": 2e9, "damping": 1e8}
    ]
    assert drude["poles"] == [{"type": "drude", "frequency": 3e9, "damping": 5e7}]
    assert uniaxial == {"permittivity": [3, 3, 1]}
    electric, magnetic = config["sources"]
    assert (electric["position"], electric["amplitude"]) == ([0.05, 0.05, 0.102], 0.004)
    assert (magnetic["position"], magnetic["amplitude"]) == ([0.05, 0.051, 0.102], 1)
    lead = electric["waveform"]["delay"] - magnetic["waveform"]["delay"]
    assert lead / config["time"]["step"] == pytest.approx(1)
    assert config["monitors"]["rx1"]["offsets"] == {"Ex": [0.001, 0, 0], "Hz": [0.001, 0.001, 0]}
    assert [probe["positions"][0][0] for probe in config["monitors"].values()] == [
        0.06,
        0.04,
        0.044,
    ]
    undula("check", tmp_path / "model.yaml")


@pytest.mark.parametrize(
    ("source", "receiver", "index"), [(2, 2, (2, ..., 0)), (-2, 4, (2, ..., 2)), (0, 4, (..., 2))]
)
def test_the_last_run_of_a_scan_is_the_model_moved(tmp_path, source, receiver, index):
    def model(moves):
        return (
            f"{HEAD}{WAVELET}#cylinder: 0.05 0.03 0 0.05 0.03 0.002 0.005 pec\n"
            f"#hertzian_dipole: z {0.04 + moves * source / 1000} 0.05 0 wave\n"
            f"#rx: {0.06 + moves * receiver / 1000} 0.05 0\n"
            f"#src_steps: {source / 1000} 0 0\n#rx_steps: {receiver / 1000} 0 0\n"
        )

    (tmp_path / "last").mkdir()
    wanted = traces(tmp_path / "last", model(2))["rx1/Ez"][:, 0]
    got = traces(tmp_path, model(0), "--runs", "3")["rx1/Ez"][index]
    assert abs(got - wanted).max() < 1e-5 * abs(wanted).max()
    assert "add --runs" in convert(tmp_path, model(0), "--overwrite")


def test_all_that_cannot_be_carried_over_is_refused_by_name_and_line(tmp_path):
    lines = {
        "#python:": "1: #python: Python is never run",
        "open('ran', 'w')": None,
        "#end_python:": None,
        "#fractal_box: 0 0 0 0.1 0.04 0.002 1.5 1 1 1 9 soil ground": "1: #fractal_box: fractals",
        "#transmission_line: z 0.04 0.04 0 50 wave": "1: #transmission_line:",
        "#material: 4 0 1 2 ferrite": "18: #material: magnetic loss",
        "#add_dispersion_debye: 10" + " 1 1e-9" * 10 + " soil": "24: #add_dispersion_debye: ",
        "#box: 0 0 0 0.1 0,04 0.002 pec": "17: #box: expected a number",
        "#box: 0 0 0 0.2 0.04 0.002 pec": "13: #box: x = 0.2 lies outside",
        "#sphere: 0 0 0 0.01 sand": "21: #sphere: there is no material 'sand'",
        "#hertzian_dipole: x 0.04 0.04 0 wave": "19: #hertzian_dipole: in this 2D model",
        "#rx: 0.004 0.04 0": "1: #rx: it lies inside the absorbing layer",
        "#rx: 0.04 0.04 0 feed Iz": "23: #rx: the output 'Iz'",
        "#include_file: model.in": "16: #include_file: this file includes itself",
        "#domian: 1 1 1": "1: #domian: this is not a command",
    }
    errors = convert(tmp_path, "\n".join(lines) + "\n" + HEAD + WAVELET, status=2).splitlines()
    wanted = [f"model.in:{n}:{start}" for n, start in enumerate(lines.values(), 1) if start]
    assert [error[: len(start)] for error, start in zip(errors, wanted, strict=True)] == wanted
    assert [path.name for path in tmp_path.iterdir()] == ["model.in"]


def test_what_is_left_out_is_named_and_nothing_is_overwritten(tmp_path):
    text = HEAD + WAVELET + DIPOLE + "#geometry_view: 0 0 0 1 1 1 1 1 1 view n\n"
    assert "model.in:6:1: warning: #geometry_view: left out" in convert(tmp_path, text)
    assert "already exists" in convert(tmp_path, text, status=2)
    assert "nothing moves" in convert(tmp_path, text, "-n", "5", "--overwrite", status=2)
    assert "#time_window is missing" in convert(tmp_path, text.replace("#time", "time"), status=2)

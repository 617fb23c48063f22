"""Each example runs without a warning and gives the number that its README promises."""

import numpy as np
import pytest
from scipy.signal import hilbert

import undula as package
from program import ROOT, undula


def run_example(config, output):
    assert undula("run", ROOT / "examples" / config, "-o", output).stderr == ""
    assert undula("report", output).stdout.count(".png") > 0
    return package.open_results(output)


def test_the_radar_sees_the_pipe(tmp_path):
    with run_example("ground_penetrating_radar/radar.yaml", tmp_path) as results:
        trace = results["receivers"].Ey.isel(point=35).sel(time=slice(5.5e-9, 10e-9))
        echo = float(trace.time[np.argmax(abs(hilbert(trace)))])
    assert echo - 2.5e-9 == pytest.approx(4.8e-9, abs=0.15e-9)
    assert (tmp_path / "report" / "section_Ey.png").exists()

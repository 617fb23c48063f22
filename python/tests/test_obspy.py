"""Traces come back from SAC and miniSEED as they went in."""

import numpy as np
import obspy
import pytest
import xarray as xr

from undula import InputError
from undula.obspy import to_stream


def stations():
    values = np.random.default_rng(0).normal(size=(4, 50, 2)).astype(np.float32)
    places = {axis: ("point", [1.0 + n, 20.0]) for n, axis in enumerate("xyz")}
    fields = zip(["vx", "vz", "sxz", "p"], values, strict=True)
    return xr.Dataset(
        {name: (("time", "point"), each) for name, each in fields},
        places | {"time": 0.01 * np.arange(50)},
    )


def test_miniseed_has_each_trace_with_z_upwards(tmp_path):
    to_stream(stations(), start="2020-02-03T04:05:06").write(tmp_path / "all.mseed", "MSEED")
    stream = obspy.read(tmp_path / "all.mseed")
    assert len({trace.id for trace in stream}) == 8
    (up,) = stream.select(id="XX.00001.V.HXZ")
    np.testing.assert_array_equal(up.data, -stations().vz[:, 1])
    assert up.stats.starttime == obspy.UTCDateTime(2020, 2, 3, 4, 5, 6)
    assert up.stats.delta == pytest.approx(0.01)


def test_sac_has_the_direction_and_the_place(tmp_path):
    to_stream(stations()[["vx"]], z_up=True)[0].write(str(tmp_path / "one.sac"), "SAC")
    (trace,) = obspy.read(tmp_path / "one.sac")
    sac = trace.stats.sac
    assert (trace.stats.channel, sac.cmpaz, sac.cmpinc, sac.user2) == ("HXE", 90, 90, 3)
    np.testing.assert_array_equal(trace.data, stations().vx[:, 0])


def test_a_survey_needs_a_shot_chosen():
    with pytest.raises(InputError, match="one shot"):
        to_stream(stations().expand_dims(shot=2))

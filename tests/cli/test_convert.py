"""`undula convert` on SEG-Y files that segyio writes, and on some that it cannot."""

import struct

import h5py
import numpy as np
import pytest
import segyio

from program import undula

FIELD = segyio.TraceField
VALUES = np.arange(30).reshape(6, 5) * 3 + 1


def write_segy(path, code=5, endian="big"):
    spec = segyio.spec()
    spec.format, spec.endian, spec.tracecount, spec.samples = code, endian, 6, np.arange(5) * 2.0
    with segyio.create(str(path), spec) as file:
        file.text[0] = segyio.tools.create_text_header({1: "LINE 7, NORTH SEA"})
        for n, values in enumerate(VALUES):
            file.trace[n] = values.astype(file.dtype)
            file.header[n] = {
                FIELD.FieldRecord: 1 + n // 3,
                FIELD.CDP: 50 + n,
                FIELD.INLINE_3D: 10 + n // 3,
                FIELD.CROSSLINE_3D: 20 + n % 3,
                FIELD.SourceGroupScalar: -100,
                FIELD.SourceX: 12345,
                FIELD.GroupY: -250 * n,
                FIELD.ElevationScalar: -10,
                FIELD.SourceDepth: 75,
                FIELD.ReceiverGroupElevation: -120,
                FIELD.DelayRecordingTime: 4,
            }
    return path


def write_bare(path, code, values):
    header = bytearray(3600)
    struct.pack_into(">HHHHH", header, 3216, 1000, 0, values.shape[1], 0, code)
    path.write_bytes(header + b"".join(bytes(240) + trace.tobytes() for trace in values))
    return path


def converted(source, *flags):
    undula("convert", source, source.with_suffix(".h5"), *flags)
    return h5py.File(source.with_suffix(".h5"))


@pytest.mark.parametrize("endian", ["big", "little"])
@pytest.mark.parametrize(("code", "kept"), [(1, "f8"), (2, "i4"), (3, "i2"), (5, "f4"), (8, "i1")])
def test_samples_keep_their_values(tmp_path, code, kept, endian):
    with converted(write_segy(tmp_path / "in.sgy", code, endian)) as file:
        assert file["traces"].dtype == kept
        np.testing.assert_array_equal(file["traces"], VALUES)


@pytest.mark.parametrize(
    ("code", "kind", "values"),
    [(9, ">i8", [-(2**63) + 1, 2**53 + 1]), (12, ">u8", [2**64 - 1, 3]), (6, ">f8", [0.1, 1e300])],
)
def test_wide_numbers_are_exact(tmp_path, code, kind, values):
    with converted(write_bare(tmp_path / "in.sgy", code, np.array([values], kind))) as file:
        assert file["traces"][0].tolist() == values


def test_a_file_of_many_blocks_is_copied_whole(tmp_path):
    values = np.arange(17000 * 70).reshape(17000, 70).astype(">i4")
    with converted(write_bare(tmp_path / "in.sgy", 2, values)) as file:
        np.testing.assert_array_equal(file["traces"], values)


def test_geometry_is_scaled_and_labelled(tmp_path):
    with converted(write_segy(tmp_path / "in.sgy")) as file:
        assert file.attrs["text_header"].startswith("C 1 LINE 7, NORTH SEA\nC 2\n")
        assert file["traces"].dims[1][0] == file["time"]
        np.testing.assert_allclose(file["time"], [0.004, 0.006, 0.008, 0.010, 0.012])
        assert file["inline"][...].tolist() == [10, 10, 10, 11, 11, 11]
        assert file["crossline"][...].tolist() == [20, 21, 22] * 2
        names = ["source_x", "source_z", "receiver_y", "receiver_z"]
        assert [file[name][5] for name in names] == [123.45, 7.5, -12.5, 12]
        assert {file[name].attrs["units"] for name in names} == {"m"}


def test_line_numbers_come_from_the_bytes_asked_for(tmp_path):
    flags = ["--inline-byte", 9, "--crossline-byte", 21]
    with converted(write_segy(tmp_path / "in.sgy"), *flags) as file:
        assert (file["inline"][5], file["crossline"][5]) == (2, 55)


def test_a_truncated_file_is_refused_and_leaves_nothing(tmp_path):
    source = write_segy(tmp_path / "in.sgy")
    source.write_bytes(source.read_bytes()[:-7])
    message = undula("convert", source, tmp_path / "out.h5", status=2).stderr
    assert f"{source}: expected 5160 bytes" in message
    assert "found 5153" in message
    assert list(tmp_path.iterdir()) == [source]


def test_an_earlier_file_is_replaced_only_when_told(tmp_path):
    source, out = write_segy(tmp_path / "in.sgy"), tmp_path / "out.h5"
    out.write_text("earlier")
    assert "--overwrite" in undula("convert", source, out, status=2).stderr
    assert out.read_text() == "earlier"
    undula("convert", source, out, "--overwrite")
    assert h5py.is_hdf5(out)
    assert sorted(tmp_path.iterdir()) == [source, out]


def test_the_input_is_never_replaced(tmp_path):
    source, link = write_segy(tmp_path / "in.sgy"), tmp_path / "link.sgy"
    link.symlink_to(source)
    before = source.read_bytes()
    for name in (source, link):
        assert "is the input" in undula("convert", name, source, "--overwrite", status=2).stderr
    assert source.read_bytes() == before


def test_a_missing_folder_is_an_input_error(tmp_path):
    out = tmp_path / "absent" / "out.h5"
    message = undula("convert", write_segy(tmp_path / "in.sgy"), out, status=2).stderr
    assert f"{out}: cannot be written" in message

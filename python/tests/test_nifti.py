"""A scan lies where its header says, however it is stored."""

import nibabel
import numpy as np
import pytest
import xarray as xr

from undula import InputError, nifti

SLOPES = np.array([1.0, 10, 100])
COSINE, SINE = np.cos(0.3), np.sin(0.3)


@pytest.mark.parametrize(
    "axes",
    [
        np.diag([1.0, 2, 3]),
        np.array([[0, 0, -3.0], [-1, 0, 0], [0, 2, 0]]),
        np.array([[COSINE, 0, -SINE], [0, -1, 0], [SINE, 0, COSINE]]),
    ],
    ids=["plain", "sagittal", "oblique"],
)
def test_a_value_keeps_its_place(tmp_path, axes):
    affine = np.block([[axes, np.array([[5.0], [-7], [20]])], [np.eye(4)[3]]])
    places = nibabel.affines.apply_affine(affine, np.moveaxis(np.indices((20, 18, 16)), 0, -1))
    nibabel.Nifti1Image(places @ SLOPES, affine).to_filename(tmp_path / "scan.nii.gz")
    scan = nifti.read(tmp_path / "scan.nii.gz")
    assert scan.dims == ("z", "y", "x")
    middle = places[10, 9, 8] / 1e3
    got = scan.interp(dict(zip("xyz", middle, strict=True)))
    assert got.item() == pytest.approx(1e3 * middle @ SLOPES)

    nifti.write(scan, tmp_path / "again.nii")
    xr.testing.assert_allclose(nifti.read(tmp_path / "again.nii"), scan, rtol=1e-5, atol=1e-8)


def test_labels_are_never_mixed(tmp_path):
    affine = np.eye(4)
    affine[:2, :2] = [[COSINE, -SINE], [SINE, COSINE]]
    labels = 7 * np.random.default_rng(0).integers(0, 2, (9, 8, 7), np.uint8)
    nibabel.Nifti1Image(labels, affine).to_filename(tmp_path / "labels.nii")
    assert set(np.unique(nifti.read(tmp_path / "labels.nii", labels=True))) == {0, 7}


def test_what_is_no_volume_is_named(tmp_path):
    (tmp_path / "text.nii").write_text("no scan")
    nibabel.Nifti1Image(np.zeros((2, 2, 2, 5)), np.eye(4)).to_filename(tmp_path / "movie.nii")
    for name, message in (("text.nii", "cannot be read"), ("movie.nii", "one volume")):
        with pytest.raises(InputError, match=message):
            nifti.read(tmp_path / name)

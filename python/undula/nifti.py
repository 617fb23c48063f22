"""NIfTI volumes as models, and maps as NIfTI. It needs nibabel, and scipy for an oblique scan."""

import itertools
import os
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from undula.errors import InputError, MissingPackageError

try:
    import nibabel
except ImportError as error:
    raise MissingPackageError("nibabel", "nifti") from error

__all__ = ["read", "write"]

# Scanners that leave the unit out mean millimetres.
_METRES = {"meter": 1.0, "mm": 1e-3, "micron": 1e-6, "unknown": 1e-3}
_SLIGHT_TURN = 1e-5


def read(path: str | os.PathLike[str], *, labels: bool = False) -> xr.DataArray:
    """A volume in the scan's own coordinates, in metres: x right, y to the front, and z up.

    An oblique scan is resampled onto those axes, at its finest spacing. That is linear, or with
    `labels`, by the nearest sample. Beyond the scan the nearest sample holds.
    """
    try:
        image: Any = nibabel.squeeze_image(nibabel.load(path))  # type: ignore[no-untyped-call]
        values = np.asanyarray(image.dataobj)
    except (OSError, EOFError, nibabel.filebasedimages.ImageFileError) as error:
        raise InputError(f"{path}: cannot be read as NIfTI ({error})") from error
    if values.ndim > 3 or values.dtype.kind not in "iuf":
        raise InputError(f"{path}: holds {values.shape} of {values.dtype}; a model is one volume")
    values = values.reshape(values.shape + (1,) * (3 - values.ndim))
    affine = _METRES[image.header.get_xyzt_units()[0]] * image.affine[:3]
    steps = np.linalg.norm(affine[:, :3], axis=0)
    if (abs(affine[:, :3]) > _SLIGHT_TURN * steps).sum() > 3:
        values, affine = _resampled(values, affine, float(steps.min()), labels)

    # The direction that each of the array's axes runs along.
    along = abs(affine[:, :3]).argmax(axis=0)
    coordinates = [
        ("xyz"[a], affine[a, 3] + affine[a, n] * np.arange(values.shape[n]), {"units": "m"})
        for n, a in enumerate(along)
    ]
    return xr.DataArray(values, coordinates).sortby(list("xyz")).transpose(*"zyx")


def write(field: xr.DataArray, path: str | os.PathLike[str]) -> None:
    """Save a map with the axes x, y and z, so that a viewer lays it over the scan."""
    if set(field.dims) != set("xyz") or not set("xyz") <= set(field.coords):
        raise InputError(f"{field.name}: its axes are {field.dims}; NIfTI takes just x, y and z")
    gaps = [np.diff(field[axis].values) for axis in "xyz"]
    thinnest = min((abs(each[0]) for each in gaps if each.size), default=_METRES["mm"])
    if not all(np.allclose(each, each[:1], rtol=1e-4, atol=0) for each in gaps):
        raise InputError(f"{field.name}: it is unevenly spaced; resample it with `interp`")
    affine = np.diag([*(each.mean() if each.size else thinnest for each in gaps), _METRES["mm"]])
    affine[:3, 3] = [field[axis].values[0] for axis in "xyz"]
    values = field.transpose(*"xyz").values
    image: Any = nibabel.Nifti1Image(values, affine / _METRES["mm"], dtype=values.dtype)  # type: ignore[no-untyped-call]
    image.header.set_xyzt_units("mm")
    image.to_filename(path)


def _resampled(
    values: NDArray[Any], affine: NDArray[np.float64], step: float, labels: bool
) -> tuple[NDArray[Any], NDArray[np.float64]]:
    from scipy.ndimage import affine_transform

    ends = itertools.product(*((0, size - 1) for size in values.shape), [1])
    corners = np.array(list(ends)) @ affine.T
    low, high = corners.min(axis=0), corners.max(axis=0)
    to_scan = np.linalg.inv(affine[:, :3])
    resampled = affine_transform(
        values if labels else values.astype(np.promote_types(values.dtype, np.float32)),
        step * to_scan,
        to_scan @ (low - affine[:, 3]),
        tuple(np.ceil((high - low) / step).astype(int) + 1),
        order=0 if labels else 1,
        mode="nearest",
    )
    return resampled, np.column_stack([step * np.eye(3), low])

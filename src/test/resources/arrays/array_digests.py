"""Prints what netCDF4-python, xarray and h5py read from every variable of some datasets.

    python array_digests.py FOLDER_OR_ZIP > NAME.tsv

A line is a path, a group, a variable, its dimensions, its number of values that are not
missing, and a digest of each value with its position. ArrayOracleTest computes the same.
"""

import sys
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cftime
import h5py
import netCDF4
import numpy as np
import xarray as xr

REAL_CALENDARS = ("standard", "gregorian", "proleptic_gregorian", "julian")
MASKING = {"_FillValue", "missing_value", "valid_range", "valid_min", "valid_max"}
# The fixtures that are plain HDF5, and those that exist to be refused.
PLAIN = ("old.nc", "new.nc", "deep_indexes.nc")
REFUSED = ("awkward.nc", "outside.nc", "circle.nc")

Found = tuple[str, str, list[str], Any]


def digest(values: Any) -> tuple[int, int]:
    cells = np.ma.getdata(values).ravel()
    present = ~np.ma.getmaskarray(values).ravel()
    if cells.dtype.kind in "OSUT":
        texts = [
            cell if isinstance(cell, bytes) else str(cell).encode() for cell in cells
        ]
        bits = np.array([zlib.crc32(text) for text in texts], "u8")
    elif cells.dtype.kind == "f":
        bits = np.where(np.isnan(cells), np.nan, cells).astype("f8").view("u8")
    else:
        bits = cells.astype("u8")
    mixed = bits + np.arange(1, len(cells) + 1, dtype="u8") * np.uint64(
        0x9E3779B97F4A7C15
    )
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return int(present.sum()), int(mixed[present].sum(dtype="u8").astype("i8"))


def microseconds(values: Any, units: str, calendar: str) -> Any:
    values = np.ma.masked_invalid(np.ma.atleast_1d(values))
    epoch = units.split(" since ")[1]
    start = cftime.num2date(0, f"days since {epoch}", calendar)
    step = cftime.num2date(1, units, calendar) - start
    origin = start.change_calendar("proleptic_gregorian", has_year_zero=True)
    offset = origin - cftime.datetime(1970, 1, 1, calendar="proleptic_gregorian")
    micros = step.resolution
    # cftime moves a time that is one microsecond from a second onto it, so multiply here.
    scaled = values.filled(0).astype(np.longdouble) * (step // micros)
    exact = np.floor(scaled + 0.5).astype("i8") + offset // micros
    return np.ma.array(exact, mask=np.ma.getmaskarray(values))


def characters(variable: Any, is_string: bool) -> Any:
    variable.set_auto_chartostring(False)
    variable.set_auto_mask(False)
    width = variable.shape[-1] if is_string else 1
    rows = [row.tobytes() for row in np.asarray(variable[...]).reshape(-1, width)]
    fill = getattr(variable, "_FillValue", b"") or b""
    return np.ma.array(
        np.array([row.rstrip(b"\0 ") for row in rows], object),
        mask=[not row.strip(b"\0" + fill) for row in rows],
    )


def numbers(variable: Any) -> Any:
    try:
        return np.ma.atleast_1d(variable[...])
    except TypeError:
        # netCDF4-python cannot mask _Unsigned bytes that have no fill value.
        variable.set_auto_maskandscale(False)
        stored = np.ma.masked_outside(variable[...].view("u1"), *variable.valid_range)
        return np.ma.array(
            stored.data * variable.scale_factor + variable.add_offset, mask=stored.mask
        )


def from_netcdf(group: Any) -> Iterator[Found]:
    variables = group.variables.values()
    axes = {
        name
        for v in variables
        for name in v.dimensions[: -1 if v.dtype == "S1" else None]
    }
    bounded = {v.bounds: v for v in variables if "bounds" in v.ncattrs()}
    for variable in variables:
        dimensions = list(variable.dimensions)
        if isinstance(variable.datatype, netCDF4.CompoundType):
            continue
        filters = variable.filters() or {}
        if filters.get("szip") or filters.get("bzip2"):
            continue
        described = (
            variable if "units" in variable.ncattrs() else bounded.get(variable.name)
        )
        units = str(getattr(described, "units", ""))
        calendar = getattr(described, "calendar", "standard")
        if variable.dtype == "S1":
            is_string = bool(dimensions) and dimensions[-1] not in axes
            values = characters(variable, is_string)
            dimensions = dimensions[:-1] if is_string else dimensions
        elif variable.dtype is str:
            cells = np.atleast_1d(np.array(variable[...], object))
            values = np.ma.array(
                cells, mask=cells == getattr(variable, "_FillValue", "")
            )
        else:
            values = numbers(variable)
            if variable.dtype.itemsize == 1 and not MASKING & set(variable.ncattrs()):
                values = values.data  # Bytes have no default fill.
            if (
                " since " in units
                and calendar in REAL_CALENDARS
                and "months" not in units
            ):
                values = microseconds(values, units, calendar)
        if len(set(dimensions)) < len(dimensions):
            dimensions[-1] += "_1"
        yield group.path, variable.name, dimensions, values
    for child in group.groups.values():
        yield from from_netcdf(child)


def from_hdf5(path: Path) -> Iterator[Found]:
    with h5py.File(path) as file:
        for name, data in file.items():
            if isinstance(data, h5py.Dataset) and data.compression != "lzf":
                values = data[...]
                yield "/", name, ["*"], np.ma.array(values, mask=values == b"")


def from_zarr(path: Path) -> Iterator[Found]:
    store = xr.open_zarr(path, consolidated=False, chunks=None, drop_variables="lzma")
    for name, variable in store.variables.items():
        values = np.atleast_1d(variable.values)
        if values.dtype.kind == "M":
            values = np.ma.array(
                values.astype("M8[us]").view("i8"), mask=np.isnat(values)
            )
        elif values.dtype.kind == "f":
            values = np.ma.masked_invalid(values)
        yield "/", str(name), [str(axis) for axis in variable.dims], values


def describe(folder: Path) -> None:
    for path in sorted([*folder.rglob("*.nc"), *folder.glob("*.zarr")]):
        if path.name in REFUSED:
            continue
        if path.is_dir():
            found = from_zarr(path)
        else:
            found = (
                from_hdf5(path)
                if path.name in PLAIN
                else from_netcdf(netCDF4.Dataset(path))
            )
        for group, name, dimensions, values in found:
            line = (
                path.relative_to(folder),
                group,
                name,
                ",".join(dimensions),
                *digest(values),
            )
            print(*line, sep="\t")


def main() -> None:
    warnings.simplefilter("ignore")
    source = Path(sys.argv[1])
    if source.is_dir():
        describe(source)
    else:
        with (
            tempfile.TemporaryDirectory() as folder,
            zipfile.ZipFile(source) as archive,
        ):
            archive.extractall(folder)
            describe(Path(folder))


if __name__ == "__main__":
    main()

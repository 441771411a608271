"""The arrays benchmark's data, and its peer: the netCDF4-python loops that a user would write.

With `write ROWS` after the folder, it makes 2,000 files like Argo's profiles and a deflated grid of
ROWS by 2,000 cells for each of ten days. Otherwise it reads one request a line, `profiles` or
`grid`, and answers with the mean in ten-thousandths, then the elapsed and the processor
milliseconds that it took.
"""

import shutil
import sys
import time
from pathlib import Path

import netCDF4
import numpy as np

FILL = 99999


def write_profile(path: Path) -> None:
    """As many variables and attributes as a real file has, since they are most of the work."""
    with netCDF4.Dataset(path, "w", format="NETCDF3_CLASSIC") as file:
        for dimension, length in (("N_PROF", 1), ("N_LEVELS", 100), ("STRING16", 16)):
            file.createDimension(dimension, length)
        file.title = "Argo float vertical profile"
        levels = ("N_PROF", "N_LEVELS")
        kinds = [(f"TEXT_{n}", "S1", ("N_PROF", "STRING16")) for n in range(44)]
        kinds += [(f"{name}_QC", "S1", levels) for name in ("PRES", "TEMP", "PSAL")]
        numbers = [(name, "f8", ("N_PROF",)) for name in ("JULD", "LATITUDE", "LONGITUDE")]
        numbers += [
            (name + end, "f4", levels)
            for name in ("PRES", "TEMP", "PSAL")
            for end in ("", "_ADJUSTED", "_ADJUSTED_ERROR")
        ]
        for name, kind, dimensions in [*kinds, *numbers]:
            fill = b" " if kind == "S1" else FILL
            variable = file.createVariable(name, kind, dimensions, fill_value=fill)
            variable.long_name = f"What {name} holds, in a sentence"
            variable.conventions = "Argo reference table"
            if kind != "S1":
                variable.setncatts({"units": "1", "C_format": "%9.3f", "resolution": 0.001})


def write(folder: Path, rows: int) -> None:
    random = np.random.default_rng(1)
    paths = [folder / "profiles" / f"R{number:04}.nc" for number in range(2000)]
    paths[0].parent.mkdir(parents=True)
    write_profile(paths[0])
    for path in paths[1:]:
        shutil.copyfile(paths[0], path)
    for path in paths:
        with netCDF4.Dataset(path, "r+") as file:
            file["LATITUDE"][0] = random.uniform(-70, 70)
            file["LONGITUDE"][0] = random.uniform(-180, 180)
            file["TEMP"][0, :90] = np.sort(random.uniform(2, 25, 90))[::-1]
    with netCDF4.Dataset(folder / "grid.nc", "w") as file:
        axes = {
            "time": np.arange(10.0),
            "lat": np.linspace(-89.9, 89.9, rows),
            "lon": np.linspace(-179.9, 179.9, 2000),
        }
        for name, values in axes.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", (name,))[:] = values
        chunks = (1, min(rows, 250), 250)
        sst = file.createVariable("sst", "f4", tuple(axes), zlib=True, chunksizes=chunks)
        warmth = 28 * np.cos(np.radians(axes["lat"]))[:, None] + np.sin(axes["lon"] / 20)
        for day in range(10):
            values = np.round(warmth + random.normal(0, 0.1, warmth.shape), 2)
            sst[day] = np.ma.masked_where(np.sin(warmth) > 0.7, values)


def mean_of_profiles(folder: Path) -> float:
    total, count = 0.0, 0
    for path in (folder / "profiles").glob("*.nc"):
        with netCDF4.Dataset(path) as file:
            values = file["TEMP"][:]
            total += values.sum(dtype="f8")
            count += values.count()
    return total / count


def mean_of_grid(folder: Path) -> float:
    total, count = 0.0, 0
    with netCDF4.Dataset(folder / "grid.nc") as file:
        for day in range(len(file["time"])):
            values = file["sst"][day]
            total += values.sum(dtype="f8")
            count += values.count()
    return total / count


def answer(folder: Path) -> None:
    for request in sys.stdin:
        start, start_processor = time.perf_counter(), time.process_time()
        mean = mean_of_grid(folder) if request.strip() == "grid" else mean_of_profiles(folder)
        elapsed, processor = time.perf_counter() - start, time.process_time() - start_processor
        print(round(10_000 * mean), 1000 * elapsed, 1000 * processor, flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 2:
        write(Path(sys.argv[1]), int(sys.argv[3]))
    else:
        answer(Path(sys.argv[1]))

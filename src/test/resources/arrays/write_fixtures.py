"""Writes fixtures.zip: small NetCDF, HDF5 and Zarr files, made by the libraries that people use.

Needs netCDF4, h5py, h5netcdf, pyarrow, xarray and zarr 3. Then run array_digests.py on it.
"""

import json
import tempfile
import warnings
import zipfile
from pathlib import Path
from typing import Any

import h5py
import netCDF4
import numcodecs
import numpy as np
import pyarrow as pa
import xarray as xr
import zarr
from pyarrow import feather, parquet
from zarr import codecs


def put(
    group: Any, name: str, kind: Any, axes: str, values: Any = None, **more: Any
) -> Any:
    """Stores values as they are. Names in `more` that end in _ are options, not attributes."""
    options = {key[:-1]: more.pop(key) for key in list(more) if key.endswith("_")}
    variable = group.createVariable(name, kind, axes.split(), **options)
    variable.setncatts(more)
    variable.set_auto_maskandscale(False)
    variable.set_auto_chartostring(False)
    if values is not None:
        variable[:] = values
    return variable


def create(path: Path, kind: str = "NETCDF4", **dimensions: int | None) -> Any:
    path.parent.mkdir(exist_ok=True)
    file = netCDF4.Dataset(path, "w", format=kind)
    for name, length in dimensions.items():
        file.createDimension(name, length)
    return file


def chars(width: int, *texts: bytes) -> Any:
    return np.array(texts, f"S{width}").view("S1").reshape(len(texts), width)


def profiles(path: Path, kind: str, lat: float, units: str = "degree_Celsius") -> None:
    with create(path, kind, N_PROF=2, N_LEVELS=3, STRING8=8, N_HISTORY=None) as f:
        f.title = f"Float at {lat}"
        names = chars(8, b"6901    ", b"        ")
        put(f, "PLATFORM", "S1", "N_PROF STRING8", names, fill_value_=b" ")
        since = "days since 1950-01-01 00:00:00 UTC"
        put(
            f,
            "JULD",
            "f8",
            "N_PROF",
            [25567.5, 999999],
            units=since,
            fill_value_=999999,
        )
        put(f, "LATITUDE", "f8", "N_PROF", [lat, lat + 1], units="degree_north")
        put(
            f,
            "TEMP",
            "f4",
            "N_PROF N_LEVELS",
            [[10, 9, 99999], [45, 7, 6]],
            fill_value_=99999,
            units=units,
            standard_name="sea_water_temperature",
            long_name="Sea temperature",
            valid_max=np.float32(40),
        )
        flags = chars(3, b"14 ", b"411")
        put(f, "TEMP_QC", "S1", "N_PROF N_LEVELS", flags, fill_value_=b" ")
        put(f, "HISTORY_PRES", "i2", "N_HISTORY N_PROF", [[1, 2], [3, 4], [5, 6]])
        put(f, "HISTORY_STEP", "i1", "N_HISTORY", [7, 8, -127])


def conventions(path: Path) -> None:
    with create(path, n=4, width=4) as f:
        single = np.float32
        packed = [0, 100, -32767, 7]
        put(
            f,
            "packed",
            "i2",
            "n",
            packed,
            scale_factor=single(-0.5),
            add_offset=single(1),
        )
        put(
            f,
            "wide",
            "i4",
            "n",
            [1, 2, 3, 4],
            scale_factor=0.1,
            missing_value=np.int32([2, 3]),
        )
        put(f, "unsigned", "i1", "n", [-1, -2, 0, 1], _Unsigned="true", fill_value_=-2)
        put(f, "nan_fill", "f8", "n", [np.nan, 1, -0.0, np.inf], fill_value_=np.nan)
        put(f, "nan_kept", "f4", "n", [np.nan, 1, 2, 9.969209968386869e36])
        put(f, "big", ">u8", "n", [2**64 - 1, 2**64 - 2, 0, 5], endian_="big")
        put(f, "ranged", "i2", "n", [-5, 0, 10, 11], valid_range=np.int16([0, 10]))
        hours = [17067072, 17067072.5, 17067096, 17067073]
        put(f, "ancient", "f8", "n", hours, units="hours since 1-1-1 00:00:0.0")
        put(
            f,
            "zoned",
            "i4",
            "n",
            [0, 1, -1, 90],
            units="minutes since 2020-03-01T00:00:00+02:00",
        )
        model = "days since 2000-01-01"
        put(f, "model", "f8", "n", [0, 59, 359.5, -1], units=model, calendar="360_day")
        put(f, "noleap", "i4", "n", [0, 59, 365, -1], units=model, calendar="noleap")
        put(f, "monthly", "i4", "n", [0, 1, 2, 3], units="months since 2000-01-01")
        put(f, "words", str, "n", np.array(["Tromsø", "", "a b ", "x" * 5000], object))
        put(f, "square", "i4", "n n", np.arange(16).reshape(4, 4))
        put(
            f,
            "scalar",
            "f8",
            "",
            2.5,
            history="h" * 6000,
            **{f"a{i}": i for i in range(12)},
        )
    with create(path.with_name("awkward.nc"), n=2, width=4) as f:
        put(f, "fine", "i4", "n", [1, 2])
        put(f, "latin", "S1", "n width", chars(4, b"Bod\xf8", b"Oslo"))
        put(f, "late", "f8", "n", [0, 1e30], units="days since 2000-01-01")
        pair = f.createCompoundType(np.dtype([("a", "i4"), ("b", "f8")]), "pair")
        put(f, "compound", pair, "n")
        inner = f.createGroup("a").createGroup("b")
        put(f, "n", "i4", "n", [10, 20])
        colour = f.createEnumType("u1", "colour", {"red": 1, "blue": 2})
        put(inner, "paint", colour, "n", np.uint8([2, 1]))


def ragged(folder: Path) -> None:
    with create(folder / "casts.nc", casts=3, z_obs=6, oxygen_obs=2) as f:
        put(f, "lat", "f4", "casts", [10, 20, 30])
        put(f, "z_size", "i4", "casts", [2, 0, 3], sample_dimension="z_obs")
        sizes = [-1, 1, 1]
        put(
            f,
            "o_size",
            "i4",
            "casts",
            sizes,
            sample_dimension="oxygen_obs",
            fill_value_=-1,
        )
        put(f, "z", "i4", "z_obs", [1, 2, 3, 4, 5, 6])
        put(f, "oxygen", "i4", "oxygen_obs", [70, 80])
    with create(
        folder / "tracks.nc", "NETCDF3_CLASSIC", track=2, obs=None, width=3
    ) as f:
        put(f, "ship", "S1", "track width", chars(3, b"Ada", b"Bo"))
        put(
            f,
            "owner",
            "i4",
            "obs",
            [1, 0, -1, 1],
            instance_dimension="track",
            fill_value_=-1,
        )
        put(f, "depth", "i2", "obs", [5, 6, 7, 8])
    with create(folder / "levels.nc", station=2, profile=3, obs=4) as f:
        put(f, "code", "i4", "station", [100, 200])
        put(f, "owner", "i4", "profile", [1, 0, 1], instance_dimension="station")
        put(f, "size", "i4", "profile", [1, 2, 1], sample_dimension="obs")
        put(f, "depth", "i4", "obs", [5, 6, 7, 8])
    # One cast is longer than a block, and the others fill several.
    sizes = [1_100_000] + [1000] * 400
    with create(folder / "long_casts.nc", casts=len(sizes), obs=sum(sizes)) as f:
        put(f, "cast_id", "i4", "casts", np.arange(len(sizes)))
        put(f, "size", "i4", "casts", sizes, sample_dimension="obs")
        copies = np.repeat(np.arange(len(sizes)), sizes)
        put(f, "copy", "i2", "obs", copies, zlib_=True, chunksizes_=[70_000])


def grid() -> xr.Dataset:
    lat, lon = np.arange(-89.75, 90, 0.5), np.arange(-179.75, 180, 0.5)
    day, row, column = np.ogrid[0:4, 0 : len(lat), 0 : len(lon)]
    return xr.Dataset(
        {
            "sst": (
                ("time", "lat", "lon"),
                (day * 100 + row // 8 + column // 16).astype("f4"),
            ),
            "turned": (("lon", "lat"), (row // 8 - column // 16)[0].T.astype("i2")),
        },
        {"time": xr.date_range("2024-02-27", periods=4), "lat": lat, "lon": lon},
    )


def grids(folder: Path) -> None:
    encoding = {
        "sst": {"zlib": True, "chunksizes": (1, 100, 100)},
        "turned": {"zlib": True, "chunksizes": (720, 360)},
    }
    grid().to_netcdf(folder / "grid.nc", encoding=encoding)
    small = grid().isel(lat=slice(0, 360, 60), lon=slice(0, 720, 100)).copy()
    small["sst"][1, 2] = np.nan
    small["sst"].attrs["units"] = "K"
    small["name"] = ("time", np.array(["a", "bé", "", "d"], object))
    small.to_netcdf(folder / "h5netcdf.nc", engine="h5netcdf")
    for version in (2, 3):
        chunks = {"sst": {"chunks": (2, 4, 5)}}
        small.to_zarr(
            folder / f"xarray{version}.zarr", zarr_format=version, encoding=chunks
        )


def hdf5(folder: Path) -> None:
    values = (np.arange(35 * 23) * 7 % 101).reshape(35, 23).astype("i2")
    for name, versions in (("old", "earliest"), ("new", "latest")):
        with h5py.File(
            folder / f"{name}.nc", "w", libver=versions, userblock_size=512
        ) as f:
            add = f.create_dataset
            for packing in (
                {},
                {"compression": "gzip", "shuffle": True, "fletcher32": True},
            ):
                end = "_packed" if packing else ""
                more = {"data": values, "fillvalue": -9, **packing}
                add("single" + end, chunks=values.shape, **more)
                add("fixed" + end, chunks=(8, 5), maxshape=(50, 40), **more)
                add("growing" + end, chunks=(8, 5), maxshape=(35, None), **more)
                add("tree" + end, chunks=(4, 3), maxshape=(None, None), **more)
            for kind in ("<f2", ">f4", "<f8", ">i4", "u1", "<u4", "<i8"):
                add(
                    f"shuffled{kind}",
                    data=values.astype(kind),
                    shuffle=True,
                    chunks=(9, 7),
                )
            add("text", data=np.array([b"ab", b"cde", b""], "S3"))
            add("lzf", data=values, compression="lzf")
            for layout in ("compact", "implicit"):
                settings = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
                settings.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
                if layout == "compact":
                    settings.set_layout(h5py.h5d.COMPACT)
                else:
                    settings.set_chunk((8, 5))
                add(layout, data=values, dcpl=settings)
            f["type"] = np.dtype("<f4")
            add("committed", data=values, dtype=f["type"])
    with h5py.File(folder / "deep_indexes.nc", "w", libver="latest") as f:
        for name, limit in (("fixed", 150_000), ("growing", None)):
            data = f.create_dataset(
                name, (150_000,), "i2", chunks=(1,), maxshape=(limit,), fillvalue=-9
            )
            for cell in [*range(300), 1023, 1024, 5000, 70_000, 133_000, 149_999]:
                data[cell] = cell % 1000
        many = np.arange(6400, dtype="i2").reshape(80, 80) % 9
        f.create_dataset("tree", data=many, chunks=(1, 1), maxshape=(None, None))
        for number in range(4000):
            f["tree"].attrs[f"a{number}"] = "x" * 100
    with h5py.File(folder / "outside.nc", "w") as f:
        f["fine"] = [1, 2]
        f["linked"] = h5py.ExternalLink("old.nc", "/single")
        f.create_dataset("external", (2,), "i8", external=[("old.nc", 0, 16)])
        layout = h5py.VirtualLayout((2,), "i8")
        layout[:] = h5py.VirtualSource(f["fine"])
        f.create_virtual_dataset("virtual", layout)
    with h5py.File(folder / "circle.nc", "w") as f:
        f["fine"] = [1, 2]
        f.create_group("a")["back"] = f["/"]
    with create(folder / "filters.nc", n=3000, time=None) as f:
        for name in ("zstd", "blosc_lz", "blosc_zstd"):
            put(f, name, "f4", "n", np.arange(3000) % 50, compression_=name)
        put(f, "short", "i4", "time", [1], fill_value_=-1)
        put(f, "long", "i4", "time", [1, 2, 3])
        put(f, "unwritten", "f4", "n")


def stores(folder: Path) -> None:
    values = (np.arange(40 * 60) * 7 % 101).reshape(40, 60).astype("i4")
    values[:20, :32] = 0
    words = np.array(["", "", "é", "bb", "ccc"])
    old = zarr.open_group(folder / "codecs2.zarr", mode="w", zarr_format=2)

    def add_old(name: str, data: Any = values, **more: Any) -> None:
        axes = {"_ARRAY_DIMENSIONS": ["y", "x"] if data.ndim == 2 else ["word"]}
        more.setdefault("chunks", (40, 48) if data.ndim == 2 else (2,))
        old.create_array(name, data=data, fill_value=None, attributes=axes, **more)

    for name in ("blosclz", "lz4", "zlib", "zstd"):
        for shuffle in (0, 1, 2):
            blosc = numcodecs.Blosc(name, 5, shuffle, blocksize=2048)
            add_old(f"blosc_{name}_{shuffle}", compressors=blosc)
    for codec in (
        numcodecs.GZip(),
        numcodecs.Zlib(),
        numcodecs.Zstd(),
        numcodecs.LZ4(),
    ):
        add_old(codec.codec_id, compressors=codec)
    add_old("lzma", compressors=numcodecs.LZMA())
    add_old("delta", filters=[numcodecs.Delta("<i4"), numcodecs.Shuffle(4)])
    slashes = {"name": "v2", "separator": "/"}
    add_old("fortran", values.astype(">f8"), order="F", chunk_key_encoding=slashes)
    add_old("truth", values > 50)
    add_old("utf32", words)
    add_old("bytes", np.array([b"", b"", b"a", b"bb", b"ccc"]))
    add_old(
        "times", np.array(["2020-01-01", "NaT"] * 2 + ["1969-12-31T23:59:59"], "M8[s]")
    )

    new = zarr.open_group(folder / "codecs3.zarr", mode="w", zarr_format=3)
    plain: dict[str, Any] = {
        "data": values,
        "chunks": (10, 16),
        "dimension_names": ["y", "x"],
    }
    new.create_array("shards", shards=(20, 32), **plain)
    first = {"shape": (30, 48), "index_location": "start"}
    new.create_array(
        "index_first", shards=first, compressors=codecs.GzipCodec(), **plain
    )
    plain["chunks"] = (20, 32)
    new.create_array(
        "transposed",
        filters=[codecs.TransposeCodec(order=(1, 0))],
        serializer=codecs.BytesCodec(endian="big"),
        compressors=[codecs.BloscCodec(), codecs.Crc32cCodec()],
        **plain,
    )
    text = new.create_array(
        "strings", shape=(5,), chunks=(2,), dtype=str, dimension_names=["w"]
    )
    text[:] = words
    new.create_array("scalar", data=np.array(2.5))


def described(folder: Path) -> None:
    column = {"encoding": "WKB", "geometry_types": ["Point"], "bbox": [0, 0, 0, 0]}
    crs = {"crs": {"id": {"authority": "EPSG", "code": 4326}}}
    geo = {
        "version": "1.0.0",
        "primary_column": "geometry",
        "columns": {"geometry": column | crs},
    }
    depth = pa.field(
        "depth", pa.int64(), metadata={"units": "m", "long_name": "Depth", "x": "y"}
    )
    schema = pa.schema([depth, ("geometry", pa.binary())], {"geo": json.dumps(geo)})
    table = pa.table([[1], [b"\1\1\0\0\0" + bytes(16)]], schema=schema)
    parquet.write_table(table, folder / "sites.parquet")
    feather.write_feather(table, folder / "sites_arrow.arrow")


def main() -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        kinds = (
            "NETCDF3_CLASSIC",
            "NETCDF3_64BIT_OFFSET",
            "NETCDF3_64BIT_DATA",
            "NETCDF4",
        )
        for number, kind in enumerate(kinds):
            profiles(folder / "floats" / f"{number}.nc", kind, 10 * number)
        profiles(folder / "kelvin.nc", kinds[0], 0, "K")
        conventions(folder / "conventions.nc")
        for write in (ragged, grids, hdf5, stores, described):
            write(folder)
        target = Path(__file__).with_name("fixtures.zip")
        with zipfile.ZipFile(target, "w") as archive:
            for path in sorted(path for path in folder.rglob("*") if path.is_file()):
                entry = zipfile.ZipInfo(str(path.relative_to(folder)))
                archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main()

"""The joins benchmark's peer: SciPy's k-d tree over points on the unit sphere.

Reads one request a line, `within LEFT RIGHT KM` or `nearest LEFT RIGHT`, where LEFT and RIGHT name
Parquet files in the folder that it is given. Answers with the result, then the elapsed and the
processor milliseconds that reading, building and searching took.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray
from scipy.spatial import cKDTree

RADIUS_KM = 6371.0088


def read_points(path: Path) -> NDArray[np.float64]:
    table = pq.read_table(path, columns=["lon", "lat"])
    lon = np.radians(table["lon"].to_numpy())
    lat = np.radians(table["lat"].to_numpy())
    across = np.cos(lat)
    return np.column_stack((across * np.cos(lon), across * np.sin(lon), np.sin(lat)))


def count_within(left: Path, right: Path, km: float) -> int:
    chord = 2 * np.sin(km / RADIUS_KM / 2)
    tree = cKDTree(read_points(right))
    return int(tree.query_ball_point(read_points(left), chord, workers=-1, return_length=True).sum())


def sum_nearest_ids(left: Path, right: Path) -> int:
    _, rows = cKDTree(read_points(right)).query(read_points(left), workers=-1)
    return int(pq.read_table(right, columns=["id"])["id"].to_numpy()[rows].sum())


def main(folder: Path) -> None:
    for request in sys.stdin:
        work, left, right, *km = request.split()
        files = folder / f"{left}.parquet", folder / f"{right}.parquet"
        start, start_processor = time.perf_counter(), time.process_time()
        result = count_within(*files, float(km[0])) if work == "within" else sum_nearest_ids(*files)
        elapsed, processor = time.perf_counter() - start, time.process_time() - start_processor
        print(result, 1000 * elapsed, 1000 * processor, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

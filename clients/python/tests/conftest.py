import os
import re
import subprocess
import time

import pyarrow as pa
import pytest

import isinglass


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The URL and the admin token of a real server, which $LAUNCHER starts."""
    home = tmp_path_factory.mktemp("server")
    (home / "data").mkdir()
    ids = range(100_000)
    table = pa.table({"id": ids, "depth": [n / 10 for n in ids]})
    with pa.ipc.new_file(home / "data/casts.arrow", table.schema) as file:
        file.write_table(table, max_chunksize=1000)
    command = [os.environ["LAUNCHER"], "serve", "--data", "data", "--state", "state", "--port", "0"]
    log = home / "log"
    with (
        log.open("w") as out,
        subprocess.Popen(command, cwd=home, stdout=out, stderr=out) as process,
    ):
        try:
            deadline = time.monotonic() + 180
            while not (ready := re.search(r"is ready at (http\S+)\s", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield ready[1], (home / "state/admin.token").read_text()
        finally:
            process.terminate()


@pytest.fixture
def db(server):
    return isinglass.connect(server[0])

"""Writes a Parquet file again, with pyarrow's defaults: rewrite.py SOURCE TARGET."""

import sys

import pyarrow.parquet as pq

pq.write_table(pq.read_table(sys.argv[1]), sys.argv[2])

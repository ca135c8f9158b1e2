"""Parquet, in and out, a few rows at a time."""

from collections.abc import Iterator
from typing import IO

from pithwise.batch.corpus_text import Record
from pithwise.batch.example import Columns
from pithwise.errors import InputError
from pithwise.extras import require


def parquet_records(file: IO[bytes], columns: Columns) -> Iterator[Record]:
    require("parquet", "pyarrow")
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        columns.check(table.schema_arrow.names)
        number = 0
        for rows in table.iter_batches(batch_size=64, use_threads=False):
            for row in rows.to_pylist():
                number += 1
                yield f"row {number}", row
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("the Parquet file is corrupt or cut short; get a new copy") from error

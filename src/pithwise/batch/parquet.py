"""Parquet, in and out, a few rows at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from pithwise.batch.corpus_text import Record
from pithwise.batch.example import Columns
from pithwise.errors import InputError
from pithwise.extras import require

_NUMBER_ID = re.compile(rb'\{"id": -?\d{1,18},')
_SURROGATE = re.compile("[\ud800-\udfff]")
_ROW_GROUP_BYTES = 4 << 20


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


def write_parquet(lines: IO[bytes], file: IO[bytes]) -> None:
    """The JSON Lines of `batch` as a table with the same fields. Ids are text unless all are integers."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    has_number_ids = all(map(_NUMBER_ID.match, lines))
    schema = _schema(has_number_ids)
    lines.seek(0)
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        while group := lines.readlines(_ROW_GROUP_BYTES):
            rows = [_as_utf8(line) for line in group]
            if not has_number_ids:
                rows = [row | {"id": str(row["id"])} for row in rows]
            writer.write_table(pa.Table.from_pylist(rows, schema))


def _as_utf8(line: bytes) -> Any:
    """Parquet's strings cannot hold a lone surrogate."""
    if b"\\ud" not in line:
        return json.loads(line)
    return json.loads(_SURROGATE.sub("\ufffd", json.dumps(json.loads(line), ensure_ascii=False)))


def _schema(has_number_ids: bool) -> Any:
    import pyarrow as pa

    text, count = pa.string(), pa.int64()
    sentence = {
        "text": text,
        "document": count,
        "source": text,
        "location": pa.struct({"page": count, "line": count, "heading": text, "time": text, "speaker": text}),
        "start": count,
        "end": count,
        "spans": pa.list_(pa.list_(count)),
        "shortened": pa.bool_(),
        "score": pa.float64(),
    }
    record = {
        "id": count if has_number_ids else text,
        "summary": text,
        "method": text,
        "language": text,
        "query_matched": pa.bool_(),
        "length": pa.struct({"unit": text, "used": count, "limit": count}),
        "sentences": pa.list_(pa.struct(sentence)),
        "error": text,
        "format_version": count,
    }
    return pa.schema(record)

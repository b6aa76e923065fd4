"""Decodes the cells of a tile layer."""

import base64
import reprlib
import zlib
from compression import zstd

import numpy as np
from numpy.typing import NDArray

from breadcade.assets.tiled.records import Record

ENCODINGS = ("csv", "base64", "xml")
COMPRESSIONS = ("", "zlib", "gzip", "zstd")
GID_BYTES = 4
MAX_GID = 0xFFFFFFFF


def decode_gids(
    record: Record, column_count: int, row_count: int, encoding: str, compression: str
) -> NDArray[np.uint32]:
    """The `data` field of a layer or chunk, as `row_count` rows of GIDs."""
    expected_size = column_count * row_count * GID_BYTES
    if encoding == "base64":
        content = decode_base64(record, record.get_string("data"))
        if compression:
            content = _decompress(record, content, compression, expected_size + 1)
    else:
        content = _parse_gids(record, column_count).tobytes()
    if len(content) != expected_size:
        actual = "more" if len(content) > expected_size else len(content) // GID_BYTES
        raise record.make_error(
            f"data does not hold {column_count}x{row_count} cells, but {actual}"
        )
    return np.frombuffer(content, "<u4").reshape(row_count, column_count)


def decode_base64(record: Record, text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError as error:
        raise record.make_error(f"data is not valid Base64 ({error})") from None


def _decompress(record: Record, content: bytes, compression: str, max_size: int) -> bytes:
    """Stops at `max_size` bytes, since a small file can expand to gigabytes."""
    if compression == "zstd":
        decompressor: zstd.ZstdDecompressor | zlib._Decompress = zstd.ZstdDecompressor()
    else:
        decompressor = zlib.decompressobj(zlib.MAX_WBITS | 32)  # either header, as in Tiled
    try:
        result = decompressor.decompress(content, max_size)
    except (zlib.error, zstd.ZstdError) as error:
        raise record.make_error(f"data is not valid {compression} ({error})") from None
    if len(result) < max_size and (not decompressor.eof or decompressor.unused_data):
        raise record.make_error(f"data is not one complete {compression} stream")
    return result


def _parse_gids(record: Record, column_count: int) -> NDArray[np.uint32]:
    values = record.get_value("data")
    if isinstance(values, str):
        values = values.strip().removesuffix(",").split(",") if values.strip() else []
    if not isinstance(values, list):
        raise record.make_value_error("data", "an array")
    gids = []
    for index, value in enumerate(values):
        text = str(value).strip()
        if not text.isdecimal() or len(text) > len(str(MAX_GID)) or int(text) > MAX_GID:
            row, column = divmod(index, max(column_count, 1))
            raise record.make_error(
                f"the cell at column {column}, row {row} must be a tile ID from 0 to {MAX_GID},"
                f" not {reprlib.repr(text)}"
            )
        gids.append(int(text))
    return np.array(gids, "<u4")

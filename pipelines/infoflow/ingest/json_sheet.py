"""Reads a JSON listing as a table: the first list of objects in it, or one object on each line."""

import json
import json.decoder
import json.scanner
import re
from bisect import bisect
from typing import Any

from infoflow.config.ingest import Limits
from infoflow.errors import InputError
from infoflow.ingest.csv_records import Record
from infoflow.ingest.small_table import Sheet, decode
from infoflow.ingest.source import Source

_LISTS = ("data", "items")  # the usual names of the list, which count even when it is empty
_NOT_SPACE = re.compile(r"\S")


class _Object(dict[str, Any]):
    offset: int


def _values(text: str) -> list[Any]:
    """Numbers stay as written, and each object knows where it starts."""

    def parse_object(text_and_offset: tuple[str, int], *rest: Any) -> tuple[_Object, int]:
        pairs, end = json.decoder.JSONObject(text_and_offset, *rest)  # type: ignore[attr-defined]
        found = _Object(pairs)
        found.offset = text_and_offset[1] - 1
        return found, end

    decoder: Any = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    decoder.parse_object = parse_object
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    values, end = [], 0
    while start := _NOT_SPACE.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        values.append(value)
    return values


def _fields(found: _Object) -> dict[str, str]:
    def text(value: Any) -> str:
        if isinstance(value, list):
            return " ".join(each for each in value if isinstance(each, str))
        return "" if value is None or isinstance(value, dict) else str(value)

    return {name: text(value).encode(errors="replace").decode() for name, value in found.items()}


def _items(value: Any) -> tuple[dict[str, str], list[Any]] | None:
    """The list, with the fields of the objects around it, such as the company's symbol."""
    if isinstance(value, list):
        return {}, value
    if isinstance(value, _Object):
        for name, inner in sorted(value.items(), key=lambda item: item[0] not in _LISTS):
            found = _items(inner)
            if found and (name in _LISTS or any(isinstance(each, dict) for each in found[1])):
                return _fields(value) | found[0], found[1]
    return None


def read_json_sheet(source: Source, limits: Limits) -> Sheet:
    text = decode(source.whole(limits), source.name)
    try:
        values = _values(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{source.name} is not valid JSON: {error}") from None
    if not values:
        raise InputError(f"{source.name} is empty. Replace it, or take it out of the dumps.")
    lists = [_items(value) or ({}, [value]) for value in values]
    line_ends = [found.start() for found in re.finditer("\n", text)]
    rows = [
        (bisect(line_ends, item.offset) + 1, shared | _fields(item)) if isinstance(item, _Object) else (1, {})
        for shared, items in lists
        for item in items
    ]
    return named_rows(source.name, rows)


def named_rows(name: str, rows: list[tuple[int, dict[str, str]]]) -> Sheet:
    """Of rows that each name their own fields."""
    header = list({field: None for _, fields in rows for field in fields})
    return Sheet(name, header, [Record(line, [fields.get(field, "") for field in header]) for line, fields in rows])

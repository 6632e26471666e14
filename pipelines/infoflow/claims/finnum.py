"""Reads FinNum-3 files, in the English layout or the Chinese one."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import polars as pl
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from infoflow.claims.passages import locate
from infoflow.errors import InputError

Language = Literal["en", "zh"]
LANGUAGE_NAMES = {"en": "English", "zh": "Chinese"}
LAYOUTS = ("paragraph", "target_num", "offset_start", "offset_end"), ("text", "target_numeral", "offset")
CHINESE_SHARE = 0.1  # of characters; analysts' Chinese is full of digits and Latin abbreviations


class _Row(BaseModel, coerce_numbers_to_str=True):
    text: str = Field(validation_alias=AliasChoices("paragraph", "text"))
    target: str = Field(validation_alias=AliasChoices("target_num", "target_numeral"), pattern=r"\d")
    offset_start: int = Field(validation_alias=AliasChoices("offset_start", "offset"), ge=0)
    offset_end: int | None = None


class _LabelledRow(_Row):
    claim: bool
    category: str = Field(min_length=1)


@dataclass(frozen=True)
class FinNumFile:
    name: str
    sha256: str
    rows: list[dict[str, Any]]  # as the file gave them
    numerals: pl.DataFrame  # as `passages` describes, with `claim` and `category` if labelled
    language: Language


def read_finnum(path: Path, labelled: bool) -> FinNumFile:
    """Unless `labelled`, any labels in the file are ignored."""
    content = path.read_bytes()
    try:
        rows = json.loads(content)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8, as JSON must be. Save it as UTF-8.") from None
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}. A FinNum-3 file is one JSON array of rows.") from None
    if not isinstance(rows, list) or not rows:
        raise InputError(f"{path} has no rows. A FinNum-3 file is one JSON array with an object for each numeral.")
    checked = []
    for number, row in enumerate(rows, 1):
        try:
            checked.append(_checked(row, _LabelledRow if labelled else _Row))
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error}") from None
    numerals = pl.DataFrame(checked).drop("target")
    text = pl.col("text").unique()
    chinese = numerals.select(text.str.count_matches(r"\p{Han}").sum() / text.str.len_chars().sum()).item()
    return FinNumFile(
        path.name,
        hashlib.sha256(content).hexdigest(),
        rows,
        locate(numerals),
        "zh" if chinese > CHINESE_SHARE else "en",
    )


def _checked(row: Any, shape: type[_Row]) -> dict[str, Any]:
    if not isinstance(row, dict) or not any(row.keys() >= set(layout) for layout in LAYOUTS):
        found = f"the fields {', '.join(row) or 'none'}" if isinstance(row, dict) else "a value that is no object"
        expected = " or else ".join(", ".join(layout) for layout in LAYOUTS)
        raise InputError(f"unknown layout, with {found}. Expected {expected}.")
    try:
        parsed = shape.model_validate(row)
    except ValidationError as error:
        raise InputError("; ".join(map(_problem, error.errors()))) from None
    text, target, start = parsed.text, parsed.target, parsed.offset_start
    end = start + len(target) if parsed.offset_end is None else parsed.offset_end
    if not start < end <= len(text):
        raise InputError(f"offsets {start} to {end} are not a stretch of its text, which has {len(text)} characters.")
    if text[start:end] != target:
        raise InputError(
            f"the target {target!r} is not at offsets {start} to {end}, which hold {text[start:end][:40]!r}. "
            "Offsets count characters from 0."
        )
    return parsed.model_dump() | {"offset_end": end}


def _problem(error: Any) -> str:
    name = error["loc"][0]
    if error["type"] == "missing":
        return f"it has no {name}, which training and evaluation need"
    reason = "it has no digit" if error["type"] == "string_pattern_mismatch" else error["msg"]
    return f"{name} is {ascii(error['input'])[:40]}: {reason}"

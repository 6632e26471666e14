"""Reads dates and times as people and spreadsheets write them. One that has two meanings is never guessed."""

import re
from contextlib import suppress
from datetime import date, datetime
from zoneinfo import ZoneInfo

import polars as pl

from infoflow.errors import InputError
from infoflow.ingest.cells import typed
from infoflow.ingest.rows import reject

_WRITTEN = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?(?<day>.+?)"
    r"(?:(?:t|,?\s+)(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?\s*(?:(?<half>[ap])\.?m\.?)?"
    r"\s*(?<offset>z|utc|gmt|aest|aedt|[+-]\d\d(?::?\d\d)?)?)?$"
)
_NAMED_OFFSETS = {"z": "+00", "utc": "+00", "gmt": "+00", "aest": "+10", "aedt": "+11"}
_PLAIN_DAYS = ("%Y-%m-%d", "%d-%b-%Y", "%d-%B-%Y", "%d-%b-%y", "%b-%d-%Y", "%B-%d-%Y")
_DAY_FIRST, _MONTH_FIRST = ("%d-%m-%Y", "%d-%m-%y"), ("%m-%d-%Y", "%m-%d-%y")


def _day(text: str, formats: tuple[str, ...]) -> date | None:
    dashed = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", re.sub(r"[-/.,\s]+", "-", text)).replace("sept-", "sep-")
    for each in formats:
        with suppress(ValueError):
            day = datetime.strptime(dashed, each).date()
            return day if day.year > 1 else None
    return None


def parse_days(rows: pl.DataFrame, column: str, file: str, day_first: bool, shown: str) -> pl.DataFrame:
    """Makes dates of a column of days. A file whose days and months are plainly the other way round is refused."""
    ours, other = (_DAY_FIRST, _MONTH_FIRST) if day_first else (_MONTH_FIRST, _DAY_FIRST)
    written = rows[column].drop_nulls().unique().to_list()
    days = {text: _day(text, _PLAIN_DAYS + ours) for text in written}
    swapped = {text: _day(text, other) for text in written}
    only_swapped = [text for text in written if swapped[text] and not days[text]]
    order = "month first" if day_first else "day first"
    if only_swapped:
        is_at_risk = any(days[text] and swapped[text] not in (None, days[text]) for text in written)
        if is_at_risk and not any(_day(text, ours) and not swapped[text] for text in written):
            line, text = rows.filter(pl.col(column).is_in(only_swapped)).select("line", column).row(0)
            raise InputError(
                f"{file}, line {line}: {text} is written {order}, so the file's other dates would be misread. "
                f"Write dates as 2025-07-31, or set day_first = {str(not day_first).lower()} in [exchange]."
            )
        reason = f"the date '{{}}' is written {order}: write it as 2025-07-31, or see day_first in [exchange]"
        rows = reject(rows, pl.col(column).is_in(only_swapped), reason, column)
    reason = "'{}' is a spreadsheet's serial number: format the column as dates"
    rows = reject(rows, pl.col(column).str.contains(r"^\d{5}([.,]\d+)?$"), reason, column)
    day = pl.col(column).replace_strict(days, default=None, return_dtype=pl.Date) if days else pl.lit(None, pl.Date)
    reason = "'{}' cannot be read as a date or time, such as 2025-07-31 14:05"
    return reject(rows, pl.col(column).is_not_null() & day.is_null(), reason, shown).with_columns(day.alias(column))


def _parts(column: str) -> pl.Expr:
    return typed(column).str.extract_groups(_WRITTEN).name.prefix_fields("_").struct.unnest()


def parse_date(rows: pl.DataFrame, column: str, file: str, day_first: bool) -> pl.DataFrame:
    """A time of day, such as the midnight that spreadsheets add, is dropped."""
    parsed = parse_days(rows.with_columns(_parts(column)), "_day", file, day_first, shown=column)
    return parsed.with_columns(pl.col("_day").alias(column)).select(rows.columns)


def parse_instant(
    rows: pl.DataFrame, column: str, file: str, zone: ZoneInfo, day_first: bool, needs_time: bool = True
) -> pl.DataFrame:
    parsed = parse_days(rows.with_columns(_parts(column)), "_day", file, day_first, shown=column)
    if needs_time:
        has_no_time = pl.col("_day").is_not_null() & pl.col("_hour").is_null()
        parsed = reject(parsed, has_no_time, "'{}' has no time of day", column)
    hour, minute = (pl.col(part).cast(pl.Int64, strict=False).fill_null(0) for part in ("_hour", "_minute"))
    second, half = pl.col("_second").cast(pl.Float64, strict=False).fill_null(0), pl.col("_half")
    offset = pl.col("_offset").replace(_NAMED_OFFSETS).str.replace(":", "").str.pad_end(5, "0")
    offset = offset.cast(pl.Int64, strict=False)
    is_impossible = (hour > 23) | (minute > 59) | (second >= 61) | (offset.abs() > 1400) | ((half == "a") & (hour > 12))
    parsed = reject(parsed, is_impossible, "'{}' is no possible time", column)
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    since_midnight = pl.duration(hours=hour, minutes=minute, microseconds=(second * 1e6).round().cast(pl.Int64))
    parsed = parsed.with_columns(
        _local=pl.col("_day").cast(pl.Datetime("us")) + since_midnight,
        _offset=pl.duration(minutes=offset.sign() * (offset.abs() // 100 * 60 + offset.abs() % 100)),
    )
    return in_utc(parsed, column, zone).select(rows.columns)


def in_utc(rows: pl.DataFrame, column: str, zone: ZoneInfo) -> pl.DataFrame:
    """Replaces the written `column` by the instant of `_local` and `_offset`; with no offset, in the zone."""
    local = pl.col("_local")
    rows = rows.with_columns(
        _instant=pl.coalesce(
            (local - pl.col("_offset")).dt.replace_time_zone("UTC"),
            local.dt.replace_time_zone(zone.key, ambiguous="null", non_existent="null").dt.convert_time_zone("UTC"),
        )
    )
    is_lost = local.is_not_null() & pl.col("_instant").is_null()
    exists = local.dt.replace_time_zone(zone.key, ambiguous="earliest", non_existent="null").is_not_null()
    repeated = f"'{{}}' is ambiguous: that hour came twice in {zone.key}, as the clocks went back. Add its UTC offset"
    rows = reject(rows, is_lost & exists, repeated, column)
    rows = reject(rows, is_lost, f"'{{}}' does not exist in {zone.key}: the clocks went forward over that hour", column)
    return rows.with_columns(pl.col("_instant").alias(column)).drop("_instant", "_local", "_offset")


def rewrite(rows: pl.DataFrame, column: str, time_format: str) -> pl.DataFrame:
    """Writes the times that fit a strptime format as ISO 8601, and leaves the others."""
    written = {}
    for text in rows[column].drop_nulls().unique():
        with suppress(ValueError, re.error):
            written[text] = datetime.strptime(text, time_format).isoformat()
    return rows.with_columns(pl.col(column).replace(written))

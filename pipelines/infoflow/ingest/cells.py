"""Turns cells as people type them into ids, tickers, flags and numbers. A cell that is unclear rejects its row."""

import polars as pl

from infoflow.config.ingest import Exchange
from infoflow.ingest.rows import reject

_FLAGS = dict.fromkeys(("1", "yes", "y", "true", "t"), True) | dict.fromkeys(("0", "no", "n", "false", "f"), False)
_TICKER = r"^[A-Z0-9][A-Z0-9&_-]*(\.[A-Z])?$"


def typed(column: str) -> pl.Expr:
    """In lower case, and with full-width characters as plain ones."""
    return pl.col(column).str.normalize("NFKC").str.to_lowercase()


def check_id(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    is_damaged = pl.col(column).str.contains(r"^\d([.,]\d+)?[eE]\+\d+$|^\d+\.0$|^#[A-Z/0]+[!?]$|^#N/A$")
    reason = f"{column} '{{}}' was damaged by a spreadsheet, which took it for a number: format the column as text"
    return reject(rows, is_damaged, reason, column)


def flag(column: str) -> pl.Expr:
    """Null unless it is plainly yes or no."""
    as_number = typed(column).cast(pl.Float64, strict=False)
    as_word = typed(column).replace_strict(_FLAGS, default=None, return_dtype=pl.Boolean)
    return pl.coalesce(as_word, pl.when(as_number.is_in([0.0, 1.0])).then(as_number == 1))


def parse_flag(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    is_unclear = pl.col(column).is_not_null() & flag(column).is_null()
    rows = reject(rows, is_unclear, f"{column} is '{{}}', and not 1, 0, yes, no or empty", column)
    return rows.with_columns(flag(column).alias(column))


def parse_tickers(rows: pl.DataFrame, column: str, exchange: Exchange) -> pl.DataFrame:
    """A sorted list of bare codes, from `bhp`, `BHP.AX` or `ASX:BHP`."""
    words = typed(column).str.to_uppercase().str.replace_all(r"\s*:\s*", ":").str.extract_all(r"[^\s,;/|]+")
    bare = pl.element().str.strip_prefix(f"{exchange.code.upper()}:").str.strip_suffix(exchange.suffix.upper())
    rows = rows.with_columns(_codes=words.list.eval(bare).list.unique().list.sort())
    rows = reject(rows, pl.col("_codes").list.len().fill_null(0) == 0, f"{column} is empty")
    is_valid = pl.col("_codes").list.eval(pl.element().str.contains(_TICKER)).list.all()
    forms = f"BHP, BHP{exchange.suffix} or {exchange.code}:BHP (suffix and code in [exchange])"
    rows = reject(rows, ~is_valid, f"{column} '{{}}' is not written like {forms}", column)
    return rows.with_columns(pl.col("_codes").alias(column)).drop("_codes")


def parse_ticker(rows: pl.DataFrame, column: str, exchange: Exchange) -> pl.DataFrame:
    rows = parse_tickers(rows, column, exchange)
    rows = reject(rows, pl.col(column).list.len() > 1, f"{column} holds several codes: give each a row")
    return rows.with_columns(pl.col(column).list.first())


def parse_price(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """`1,234` is read as the rest of its column shows the comma to be used, and is rejected if nothing shows it."""
    rows = rows.with_columns(_digits=typed(column).str.replace_all(r"^[a-z]{0,3}\$|^[€£¥]|[\s']", ""))
    digits = pl.col("_digits")
    with_point = digits.str.contains(r"^(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?(e[+-]?\d+)?$")
    with_comma = digits.str.contains(r"^(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?(e[+-]?\d+)?$")
    uses_point, uses_comma = (with_point & ~with_comma).any(), (with_comma & ~with_point).any()
    is_unclear = with_point & with_comma & (uses_point == uses_comma)
    is_unclear &= digits.str.contains(",") | (uses_comma & digits.str.contains(r"\."))
    rows = reject(
        rows, is_unclear, f"{column} '{{}}' is ambiguous: its separator may mark thousands or decimals", column
    )
    price = (
        pl.when(with_comma & (~with_point | (uses_comma & ~uses_point)))
        .then(digits.str.replace_all(r"\.", "").str.replace(",", "."))
        .when(with_point)
        .then(digits.str.replace_all(",", ""))
        .cast(pl.Float64, strict=False)
    )
    rows = reject(rows, ~price.is_finite().fill_null(False), f"{column} '{{}}' is not a price", column)
    return rows.with_columns(price.alias(column)).drop("_digits")

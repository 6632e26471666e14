"""Reads the optional tables beside the dumps: labels, universe, renames and prices."""

from collections.abc import Callable
from datetime import date

import polars as pl

from infoflow.config import Config
from infoflow.errors import InputError
from infoflow.ingest import cells, times
from infoflow.ingest.dumps import Kind
from infoflow.ingest.rows import IS_USABLE, reject, require
from infoflow.ingest.small_table import read_table
from infoflow.ingest.source import Source
from infoflow.ingest.tables import LABEL_ROWS, PRICES, RENAMES, UNIVERSE
from infoflow.warehouse.tables import Table

LABELS = ("link", "first", "back", "anly", "digest")
PURPOSES = ("sample", "held_out", "queue")
_JUDGEMENT_KEY = ("announcement_id", "story_id", "annotator")
_TICKER_NAMES = ("tickers", "code", "ASX code", "symbol")


def _with_outcomes(rows: pl.DataFrame, key: tuple[str, ...], values: tuple[str, ...]) -> pl.DataFrame:
    """Of the rows with one key, the last is kept. An earlier one is its duplicate, or is superseded by it."""
    said, group = pl.struct(values), [*key, IS_USABLE]
    return rows.with_columns(
        outcome=pl.when(pl.int_range(pl.len()).over(group) == pl.len().over(group) - 1)
        .then(pl.lit("kept"))
        .when(said.eq_missing(said.last().over(group)))
        .then(pl.lit("duplicate"))
        .otherwise(pl.lit("superseded"))
    ).sort("line")


def read_labels(source: Source, config: Config) -> pl.DataFrame:
    columns = dict.fromkeys(_JUDGEMENT_KEY, ()) | {name: (f"is_{name}",) for name in LABELS}
    rows = read_table(source, columns | dict.fromkeys(("judged_at", "screen", "purpose"), ()), 4, config.limits)
    # An export puts an apostrophe before whatever a spreadsheet would run as a formula.
    rows = require(rows, *_JUDGEMENT_KEY).with_columns(
        pl.col(*_JUDGEMENT_KEY, "screen").str.replace(r"^'([=+\-@\t\r])", "$1"),
        purpose=cells.typed("purpose").str.replace(r"^held.?out$", "held_out").fill_null("sample"),
    )
    rows = cells.check_id(cells.check_id(rows, "announcement_id"), "story_id")
    for name in LABELS:
        rows = cells.parse_flag(rows, name)
    implies_link = pl.any_horizontal("first", "back", "anly")
    rows = reject(rows, ~pl.col("link") & implies_link, "link is 0, but first, back and anly imply link")
    rows = reject(
        rows, ~pl.col("purpose").is_in(PURPOSES), f"purpose '{{}}' is none of {', '.join(PURPOSES)}", "purpose"
    )
    exchange = config.exchange
    rows = times.parse_instant(rows, "judged_at", source.name, exchange.zone, exchange.day_first, needs_time=False)
    rows = rows.with_columns(link=pl.when(implies_link).then(True).otherwise("link")).sort("judged_at", "line")
    return _with_outcomes(rows, _JUDGEMENT_KEY, LABELS).rename({name: f"is_{name}" for name in LABELS})


def read_universe(source: Source, config: Config) -> pl.DataFrame:
    columns = {"ticker": _TICKER_NAMES, "from": ("from_date", "start"), "to": ("to_date", "end")}
    rows = cells.parse_ticker(read_table(source, columns, 1, config.limits), "ticker", config.exchange)
    for column in ("from", "to"):
        rows = times.parse_date(rows, column, source.name, config.exchange.day_first)
    rows = reject(rows, pl.col("from") > pl.col("to"), "from is after to")
    if rows.filter(IS_USABLE).is_empty():
        cause = f" Line {rows['line'][0]}: {rows['reason'][0]}." if len(rows) else ""
        raise InputError(f"{source.name} lists no usable ticker.{cause} To keep every ticker, have no such file.")
    return _with_outcomes(rows, ("ticker", "from", "to"), ("ticker",)).rename({"from": "from_date", "to": "to_date"})


def read_prices(source: Source, config: Config) -> pl.DataFrame:
    rows = read_table(source, {"ticker": _TICKER_NAMES, "date": (), "close": ()}, 3, config.limits)
    rows = require(cells.parse_ticker(rows, "ticker", config.exchange), "date", "close")
    rows = cells.parse_price(times.parse_date(rows, "date", source.name, config.exchange.day_first), "close")
    return _with_outcomes(rows, ("ticker", "date"), ("close",))


def read_renames(source: Source, config: Config) -> pl.DataFrame:
    """Follows each old code through later changes, to the code that its company has now."""
    columns = {"old": ("old_ticker", "old_code"), "new": ("new_ticker", "new_code"), "date": ("changed_on",)}
    rows = read_table(source, columns | {"from": ("from_date",)}, 3, config.limits)
    for column in ("old", "new"):
        rows = cells.parse_ticker(rows, column, config.exchange)
    for column in ("date", "from"):
        rows = times.parse_date(require(rows, "date"), column, source.name, config.exchange.day_first)
    rows = reject(rows, pl.col("from") >= pl.col("date"), "from is not before date")
    rows = _with_outcomes(rows, ("old", "date"), ("new", "from"))
    kept = rows.filter(IS_USABLE, pl.col("outcome") == "kept").sort("date")
    changes: dict[str, list[tuple[date, str]]] = {}
    for old, new, day in kept.select("old", "new", "date").iter_rows():
        changes.setdefault(old, []).append((day, new))

    def latest(code: str, since: date) -> str:
        return next((latest(new, day) for day, new in changes.get(code, ()) if day > since), code)

    resolved = kept.select(
        "line",
        ticker=pl.Series([latest(*row) for row in kept.select("new", "date").iter_rows()], dtype=pl.String),
        from_date=pl.max_horizontal("from", pl.col("date").shift().over("old")),
    )
    rows = rows.join(resolved, on="line", how="left", maintain_order="left")
    return rows.rename({"old": "code", "date": "changed_on"})


READERS: dict[Kind, tuple[Table, Callable[[Source, Config], pl.DataFrame]]] = {
    Kind.LABELS: (LABEL_ROWS, read_labels),
    Kind.UNIVERSE: (UNIVERSE, read_universe),
    Kind.RENAMES: (RENAMES, read_renames),
    Kind.PRICES: (PRICES, read_prices),
}

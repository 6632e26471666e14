"""The append-only log of judgements. An annotator's latest judgement of a pair stands."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import polars as pl

from infoflow.warehouse.ledger import insert, now, transaction
from infoflow.warehouse.store import Warehouse

SCHEMA = """
create table if not exists judgements (
    entry integer primary key, announcement_id text not null, story_id text not null, annotator text not null,
    is_link integer, is_first integer, is_back integer, is_anly integer, is_digest integer,
    screen text, purpose text, judged_at text not null, logged_at text not null, origin text not null
);
create index if not exists judgements_by_pair on judgements (announcement_id, story_id, annotator, entry);
create table if not exists imports (entry integer primary key, file text not null, sha256 text, logged_at text);
create table if not exists exclusions (
    entry integer primary key, annotator text not null, is_excluded integer not null, decided_by text, logged_at text
);
create table if not exists assignments (
    entry integer primary key, screen text not null, annotator text not null, is_shared integer not null,
    assigned_by text, logged_at text, unique (screen, annotator)
);
create table if not exists screen_progress (
    entry integer primary key, screen text not null, annotator text not null, is_finished integer not null,
    logged_at text
);
"""
KEY = ("announcement_id", "story_id", "annotator")
FLAGS = ("is_link", "is_first", "is_back", "is_anly", "is_digest")
JUDGEMENT = (*FLAGS, "screen", "purpose")
_LATEST = """
select * from judgements
where entry in (select max(entry) from judgements {} group by announcement_id, story_id, annotator)
"""
_OF_SEVERAL = """
where (announcement_id, story_id) in (
    select announcement_id, story_id from judgements group by 1, 2 having min(annotator) != max(annotator)
)
"""
_HAS_FLAGS = f"coalesce({', '.join(FLAGS)}) is not null"


class LabelLog:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse

    @contextmanager
    def open(self) -> Iterator[sqlite3.Connection]:
        with transaction(self.warehouse, "labels", SCHEMA) as connection:
            yield connection

    def append(self, judgements: Iterable[Mapping[str, Any]], origin: str) -> None:
        """All or none, and on disk when this returns. A judgement with no flags withdraws the earlier one."""
        with self.open() as connection:
            append_to(connection, judgements, origin)

    def set_excluded(self, annotator: str, is_excluded: bool, decided_by: str) -> None:
        with self.open() as connection:
            row = {"annotator": annotator, "is_excluded": is_excluded, "decided_by": decided_by}
            insert(connection, "exclusions", **row, logged_at=now())

    def excluded(self) -> set[str]:
        with self.open() as connection:
            decisions = dict(connection.execute("select annotator, is_excluded from exclusions order by entry"))
        return {annotator for annotator, is_excluded in decisions.items() if is_excluded}

    def standing(self, announcement_ids: Iterable[str]) -> list[dict[str, Any]]:
        """Every annotator's standing judgements of these announcements' pairs."""
        with self.open() as connection:
            return standing_in(connection, announcement_ids)

    def imported(self) -> dict[str, str]:
        """The hash of each file's rows at its last import."""
        with self.open() as connection:
            return dict(connection.execute("select file, sha256 from imports order by entry").fetchall())

    def import_file(self, file: str, sha256: str, rows: Iterable[Mapping[str, Any]]) -> None:
        """Appends only what changed in the file since its last import, so it never undoes a later judgement."""
        with self.open() as connection:
            before = _by_key(connection.execute(_LATEST.format("where origin = ?"), [file]))
            standing = _by_key(connection.execute(_LATEST.format("")))
            after = _by_key(rows)
            changed = [
                row
                for key, row in after.items()
                if (key not in before or any(row[name] != before[key][name] for name in JUDGEMENT))
                and not (key in standing and _is_known(row, standing[key]))
            ]
            removed = [
                dict(zip(KEY, key, strict=True))
                for key, row in standing.items()
                if row["origin"] == file and key not in after and any(row[name] is not None for name in FLAGS)
            ]
            append_to(connection, changed + removed, file)
            insert(connection, "imports", file=file, sha256=sha256, logged_at=now())

    def revision(self) -> list[Any]:
        with self.open() as connection:
            last = "select entry, logged_at from {} order by entry desc limit 1"
            return [[*row] for table in ("judgements", "exclusions") for row in connection.execute(last.format(table))]

    def counts(self) -> dict[str, int]:
        """How many standing judgements each annotator has."""
        query = f"select annotator, count(*) from ({_LATEST.format('')}) where {_HAS_FLAGS} group by annotator"
        with self.open() as connection:
            return dict(connection.execute(query).fetchall())

    def current(self, judged_by_several: bool = False) -> pl.DataFrame:
        """One row for each annotator's standing judgement of a pair."""
        latest = _LATEST.format(_OF_SEVERAL if judged_by_several else "")
        schema = dict.fromkeys((*KEY, "screen", "purpose", "judged_at", "origin"), pl.String) | dict.fromkeys(
            FLAGS, pl.Int8
        )
        with self.open() as connection:
            rows = [tuple(row) for row in connection.execute(f"select {', '.join(schema)} from ({latest})")]
        return (
            pl.DataFrame(rows, schema=schema, orient="row")
            .filter(pl.any_horizontal(pl.col(FLAGS).is_not_null()))
            .with_columns(
                pl.col(FLAGS).cast(pl.Boolean),
                pl.col("judged_at").str.to_datetime("%+", time_unit="us", time_zone="UTC"),
                is_excluded=pl.col("annotator").is_in(sorted(self.excluded())),
            )
            .sort(KEY)
        )


def _by_key(rows: Iterable[Any]) -> dict[tuple[str, ...], Any]:
    return {tuple(row[name] for name in KEY): row for row in rows}


def _is_known(row: Mapping[str, Any], standing: sqlite3.Row) -> bool:
    """Whether a file's row is older than the standing judgement, or is that very judgement, exported earlier."""
    if not row["judged_at"]:
        return False
    in_file, in_log = datetime.fromisoformat(row["judged_at"]), datetime.fromisoformat(standing["judged_at"])
    return in_file < in_log or (in_file == in_log and all(row[name] == standing[name] for name in JUDGEMENT))


def standing_in(connection: sqlite3.Connection, announcement_ids: Iterable[str]) -> list[dict[str, Any]]:
    query = _LATEST.format("where announcement_id in (select value from json_each(?))")
    rows = connection.execute(query, [json.dumps(list(announcement_ids))])
    return [dict(row) for row in rows if any(row[name] is not None for name in FLAGS)]


def append_to(connection: sqlite3.Connection, judgements: Iterable[Mapping[str, Any]], origin: str) -> None:
    """For a caller whose transaction writes more than judgements."""
    logged_at = now()
    for judgement in judgements:
        row = {name: judgement.get(name) for name in (*KEY, *JUDGEMENT)}
        insert(
            connection,
            "judgements",
            **row,
            judged_at=judgement.get("judged_at") or logged_at,
            logged_at=logged_at,
            origin=origin,
        )

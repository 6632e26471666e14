"""What the pages read: the latest published file, and the label log."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import duckdb
from flask import current_app, g

from infoflow.config import Config
from infoflow.context import Context
from infoflow.labels.log import LabelLog
from infoflow.warehouse.database import open_published
from infoflow.warehouse.store import Warehouse

Row = dict[str, Any]
T = TypeVar("T")


class NothingPublished(Exception):
    pass


class Published:
    """One version of the published file. A request keeps to one version, whatever is published meanwhile."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._connection = open_published(warehouse)
        self._connection.execute("set global parquet_metadata_cache = true")  # the files never change
        self.remembered: dict[Any, Any] = {}
        self.last_run = self.row("select run_id, started_at, settings from runs order by started_at desc")

    def cursor(self) -> duckdb.DuckDBPyConnection:
        return self._connection.cursor().execute("use infoflow")

    def rows(self, query: str, **parameters: Any) -> list[Row]:
        with self.cursor() as cursor:
            names = [column[0] for column in cursor.execute(query, parameters).description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def row(self, query: str, **parameters: Any) -> Row:
        """The first row; empty if there is none."""
        return next(iter(self.rows(query, **parameters)), {})


class Site:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.warehouse = context.warehouse
        self.log = LabelLog(context.warehouse)
        self._opening = threading.Lock()
        self._opened: tuple[tuple[int, int], Published] | None = None

    def latest(self) -> Published:
        try:
            stat = self.warehouse.database.stat()
        except FileNotFoundError:
            raise NothingPublished from None
        stamp = stat.st_ino, stat.st_mtime_ns
        with self._opening:
            if self._opened is None or self._opened[0] != stamp:
                self._opened = stamp, Published(self.warehouse)
            return self._opened[1]


def site() -> Site:
    return current_app.extensions["infoflow"]


def published() -> Published:
    if "published" not in g:
        g.published = site().latest()
    return g.published


def for_each_publish(compute: Callable[[], T]) -> Callable[[], T]:
    """Remembers the result until a new file is published."""

    @wraps(compute)
    def remembered() -> T:
        results = published().remembered
        if compute not in results:
            results[compute] = compute()
        return results[compute]

    return remembered


@for_each_publish
def run_config() -> Config:
    """The settings that the published file was made with, which the server may not have been given."""
    last_run = published().last_run
    return Config.model_validate_json(last_run["settings"]) if last_run else site().context.config


def zone() -> ZoneInfo:
    try:
        return run_config().exchange.zone
    except NothingPublished:
        return site().context.config.exchange.zone

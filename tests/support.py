"""Writes dumps in the real formats, and runs the real commands on them."""

import csv
import os
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from infoflow import runner
from infoflow.cli import main
from infoflow.config import read_config
from infoflow.context import Context
from infoflow.stages import STAGES, TABLES
from infoflow.warehouse.database import open_published
from infoflow.warehouse.store import Warehouse

RNA_COLUMNS = (  # noqa: SIM905
    "DATE TIME UNIQUE_STORY_INDEX EVENT_TYPE PNAC STORY_DATE_TIME TAKE_DATE_TIME HEADLINE_ALERT_TEXT "
    "ACCUMULATED_STORY_TEXT TAKE_TEXT PRODUCTS TOPICS RELATED_RICS NAMED_ITEMS HEADLINE_SUBTYPE STORY_TYPE "
    "TABULAR_FLAG ATTRIBUTION LANGUAGE"
).split()
HISTORY_TABLES = {"runs", "stage_runs", "gate_results", "waivers", "models"} | {
    f"{name}_history" for name in ("input", "model", "score")
}


def need(present, what):
    """A user without a browser, a server or PyTorch skips the test. CI must have them."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def append_row(path, row):
    path.parent.mkdir(parents=True, exist_ok=True)
    is_new = not path.exists()
    with path.open("a", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, row)
        if is_new:
            writer.writeheader()
        writer.writerow(row)


class Dumps:
    """Times are ISO 8601 with an offset."""

    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def announcement(self, id, tickers, at, title="", text=None, pdf=None, listing=None):
        listing = self.root / (listing or f"asx/{at[:4]}/announcements.csv")
        file = f"{id}.txt" if text is not None else f"{id}.pdf"
        append_row(listing, {"id": id, "tickers": tickers, "released_at": at, "title": title, "file": file})
        if text is not None or pdf is not None:
            (listing.parent / file).write_bytes(pdf if text is None else text.encode())

    def event(self, id, at, kind, headline="", take="", rics="", file=None, **columns):
        at = datetime.fromisoformat(at).astimezone(UTC)
        row = dict.fromkeys(RNA_COLUMNS, "") | {
            "DATE": f"{at:%Y-%m-%d}",
            "TIME": f"{at:%H:%M:%S.%f}"[:-3],
            "UNIQUE_STORY_INDEX": id,
            "EVENT_TYPE": kind,
            "PNAC": f"n{id}",
            "HEADLINE_ALERT_TEXT": headline,
            "TAKE_TEXT": take,
            "RELATED_RICS": rics,
            "LANGUAGE": "" if kind == "DELETE" else "EN",
        }
        append_row(self.root / (file or f"rna/{at:%Y}/{at:%Y-%m}.csv"), row | columns)

    def story(self, id, tickers, at, title, body="", **options):
        rics = " ".join(f"{ticker}.AX" for ticker in tickers.split())
        self.event(id, at, "HEADLINE", title, rics=rics, **options)
        if body:
            self.event(id, at, "STORY_TAKE_OVERWRITE", title, body, rics, **options)

    def label(self, announcement, story, link, first="", back="", anly="", annotator="tester", **columns):
        row = {"announcement_id": announcement, "story_id": story, "annotator": annotator}
        flags = {"link": link, "first": first, "back": back, "anly": anly}
        append_row(self.root / "labels" / "labels.csv", row | flags | columns)


class Infoflow:
    """The command line, on one warehouse."""

    def __init__(self, root):
        self.warehouse = Warehouse(Path(root))
        self.config = None

    def configure(self, toml):
        self.config = self.warehouse.root.with_suffix(".toml")
        self.config.write_text(toml, encoding="utf-8")

    def __call__(self, *arguments, status=0):
        options = ["--warehouse", self.warehouse.root, *(["--config", self.config] if self.config else [])]
        result = CliRunner().invoke(main, [str(each) for each in (*arguments, *options)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def run(self, dumps, *arguments, status=0):
        return self("run", dumps.root, *arguments, status=status)

    def context(self, **changes):
        return replace(Context(self.warehouse, read_config(self.config)), **changes)

    def run_stages(self, dumps, *names):
        """Only these stages and no publish, which is quicker. Read the result with `stored`."""
        for name in names:
            runner.run_stage(self.context(dumps=dumps.root), STAGES[name], TABLES)

    def stored(self, table) -> pl.DataFrame:
        return self.warehouse.scan(TABLES[table], self.warehouse.manifest().files(table)).collect()

    def query(self, sql, *parameters):
        with open_published(self.warehouse) as connection:
            return connection.execute(sql, parameters).fetchall()

    def tables(self):
        """Every published table but the history of runs, for comparing warehouses."""
        names = [name for (name,) in self.query("show tables") if name not in HISTORY_TABLES]
        return {name: self.query(f"from {name} order by all") for name in names}

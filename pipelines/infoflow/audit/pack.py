"""Writes the auditor's pack: one folder of plain pages and CSV files."""

import re
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

import duckdb

from infoflow import resources
from infoflow.audit import facts, hashes
from infoflow.audit.facts import Row, grouped, rows
from infoflow.claims.registry import Registry as ClaimsRegistry
from infoflow.errors import InputError
from infoflow.export import write_csv
from infoflow.models.registry import Registry
from infoflow.quality import reports
from infoflow.quality.pages import render_page
from infoflow.warehouse.database import open_published, parquet_source
from infoflow.warehouse.history import Histories, History
from infoflow.warehouse.ledger import now
from infoflow.warehouse.publish import create_ledger_tables
from infoflow.warehouse.store import Warehouse, key_of

ROWS_IN_A_CSV = 1_000_000  # a spreadsheet holds a few more
SCORES_ON_A_PAGE = 50
REJECTS_ON_A_PAGE = 200
WHOLE_TABLES = ("runs", "stage_runs", "gate_results", "waivers", "rejects", "input_history", "models", "model_history")
MODEL_FOLDERS = ("models", "claims")


def write_pack(warehouse: Warehouse, target: Path) -> None:
    """The folder appears whole, in place of an earlier pack."""
    _check_target(target)
    with open_published(warehouse) as connection:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}-") as scratch:
            unfinished = Path(scratch) / "new"
            _Pack(warehouse, connection, unfinished).write()
            if target.exists():
                target.rename(Path(scratch) / "old")
            unfinished.rename(target)


def _check_target(target: Path) -> None:
    ours = {name for name, _ in hashes.read(target / hashes.OF_PACK)} if (target / hashes.OF_INPUTS).exists() else set()
    for path in target.rglob("*"):
        name = path.relative_to(target).as_posix()
        is_ours = name in ours or (name == hashes.OF_PACK and bool(ours))
        if not path.is_dir() and not is_ours and path.name not in (".DS_Store", "Thumbs.db"):
            raise InputError(f"{target} holds {name}, which is no part of a pack. Name another folder with --pack.")


def _file_name(name: str) -> str:
    """An id from Airflow may hold any character."""
    plain = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:80]
    return plain if plain == name else f"{plain}-{key_of(name)[:6]}"


class _Pack:
    def __init__(self, warehouse: Warehouse, connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
        self.warehouse, self.connection, self.folder = warehouse, connection, folder
        self.score_history = Histories.read(warehouse).tables.get("score_history", History())
        create_ledger_tables(connection, warehouse, temporary=True)
        self.runs = self.rows(facts.RUNS)
        self.judgements = self.rows(facts.JUDGEMENTS)

    def rows(self, query: str) -> list[Row]:
        return rows(self.connection.sql(query))

    def path(self, name: str) -> Path:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def page(self, template: str, name: str | None = None, /, **values: Any) -> None:
        name = name or template
        page = render_page(f"audit/{template}.html", up="../" * name.count("/"), file_name=_file_name, **values)
        self.path(f"{name}.html").write_text(page, encoding="utf-8")

    def table(self, name: str, query: str) -> list[Row]:
        write_csv(self.connection.sql(query), self.path(f"tables/{name}.csv"))
        return self.rows(query)

    def write(self) -> None:
        for name in WHOLE_TABLES:
            write_csv(self.connection.table(name), self.path(f"tables/{name}.csv"))
        self.write_gates()
        self.write_runs(*self.write_scores())
        summary = self.write_inputs() | self.write_unread() | self.write_waivers() | self.write_models()
        self.page(
            "index",
            **summary,
            runs=self.runs,
            gates=reports.standing(self.warehouse),
            starters=reports.starters(self.warehouse),
            written_at=now(),
            version=version("infoflow"),
        )
        self.write_hashes()

    def write_gates(self) -> None:
        shutil.copytree(resources.EXPECTATIONS, self.folder / "expectations")
        for judged in self.judgements:
            page = reports.data_docs_page(self.warehouse, judged["validation_id"])
            shutil.copyfile(page, self.path(f"data_docs/{page.name}"))
        by_gate = grouped(self.judgements, "gate")
        for gate, results in grouped(self.rows("from gate_results order by validation_id"), "gate").items():
            trends = {
                name: {partition: facts.trend(each) for partition, each in sorted(grouped(same, "partition").items())}
                for name, same in grouped(results, "expectation").items()
            }
            self.page("gate", f"gates/{gate}", gate=gate, trends=trends, results=results, judgements=by_gate[gate])
        self.page("gates", gates=grouped(reversed(self.judgements), "gate"))

    def write_scores(self) -> tuple[list[Row], list[Row]]:
        """What each CSV file holds, and the likeliest links of each run."""
        contents: list[Row] = []
        strongest: list[Row] = []
        for number, part in enumerate(self.score_history.present(self.warehouse), 1):
            # The hashes would double the size. A file and a run give them, in input_history.
            scores = self.connection.sql(
                f"select columns(lambda c: c not like '%sha256') from {parquet_source([part])}"
            )
            for piece, offset in enumerate(range(0, len(scores), ROWS_IN_A_CSV), 1):
                name, some = f"scores/{number:04}-{piece}.csv", scores.limit(ROWS_IN_A_CSV, offset)
                write_csv(some, self.path(name))
                counts = some.aggregate("run_id, model_id, min(published_at) as published_at, count(*) as scores")
                contents += [row | {"csv": name} for row in rows(counts.order("published_at"))]
            best = f"row_number() over (partition by run_id order by p_link desc) <= {SCORES_ON_A_PAGE}"
            strongest += self.rows(f"from {parquet_source([part])} qualify {best} order by p_link desc")
        lost = [part for part in self.score_history.parts if not (self.warehouse.root / part).exists()]
        self.page("scores", contents=contents, lost=lost)
        return contents, strongest

    def write_runs(self, score_files: list[Row], strongest: list[Row]) -> None:
        parts = {
            "stages": self.rows("from stage_runs order by started_at"),
            "judgements": self.judgements[::-1],
            "inputs": self.rows("from input_history order by file"),
            "score_files": score_files,
            "scores": strongest,
        }
        by_run = {name: grouped(each, "run_id") for name, each in parts.items()}
        for run in self.runs:
            own = {name: groups.get(run["run_id"], []) for name, groups in by_run.items()}
            changed = facts.changed_settings(run["settings"])
            self.page("run", f"runs/{_file_name(run['run_id'])}", run=run, changed=changed, **own)
        self.page("runs", runs=self.runs)

    def write_inputs(self) -> Row:
        files = self.table("reconciliation", facts.RECONCILIATION)
        self.page(
            "inputs",
            files=files,
            versions=grouped(self.rows("from input_history order by file, published_at"), "file"),
            rejects=self.rows(f"from rejects order by file, line limit {REJECTS_ON_A_PAGE}"),
            published={
                name: len(self.connection.table(name))
                for name in ("announcements", "story_events", "stories", "labels", "prices", "pairs", "pair_scores")
            },
        )
        return {"files": files}

    def write_unread(self) -> Row:
        documents = self.table("without_text", facts.WITHOUT_TEXT)
        years = grouped(documents, "year")
        for year, of_year in years.items():
            self.page("unread_year", f"without-text/{year}", year=year, documents=of_year)
        self.page("unread", "without-text", years=years, coverage=self.rows("from text_coverage"))
        return {"unread": len(documents)}

    def write_waivers(self) -> Row:
        waivers = self.rows("from waivers order by waived_at desc")
        found = {"waivers": waivers, "thresholds": facts.changed_thresholds(self.runs)}
        self.page("waivers", **found)
        return found

    def write_models(self) -> Row:
        registry = Registry(self.warehouse)
        cards = {card.model_id: card for card in registry.cards()}
        for model_id in cards:
            labels = self.connection.from_arrow(registry.labels(model_id).to_arrow())
            write_csv(labels, self.path(f"labels/{_file_name(model_id)}.csv"))
        models = self.rows("from models order by published_at desc")
        decisions = grouped(self.rows("from model_history order by published_at desc"), "model_id")
        claims_cards = ClaimsRegistry(self.warehouse).cards()
        self.page("models", models=models, cards=cards, decisions=decisions, claims_cards=claims_cards)
        return {"models": models}

    def write_hashes(self) -> None:
        root = self.warehouse.root
        models = [card.parent for folder in MODEL_FOLDERS for card in (root / folder).glob("*/card.json")]
        of_models = hashes.of_files(root, [path for model in models for path in model.rglob("*")])
        hashes.write(self.folder / hashes.OF_MODELS, of_models)
        hashes.write(self.folder / hashes.OF_INPUTS, hashes.of_inputs(self.connection))
        hashes.write(self.folder / hashes.OF_PACK, hashes.of_files(self.folder, self.folder.rglob("*")))

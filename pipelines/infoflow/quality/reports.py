"""Writes `reports/`: a Data Docs page for each judgement, once, and an index of how each gate stands now."""

import json
from pathlib import Path
from typing import Any

from infoflow.claims.stage import NUMERALS
from infoflow.models.train import MODEL_TASKS
from infoflow.quality.pages import render_page
from infoflow.warehouse.ledger import Ledger, now
from infoflow.warehouse.store import Warehouse

RECENT_SHOWN = 50
_COLUMNS = "validation_id, run_id, gate, partition, judged_at, passed"
_LATEST = f"""
    select {_COLUMNS} from validations where validation_id in (
        select (select max(validation_id) from validations where gate = json_extract(value, '$[0]')
            and partition = json_extract(value, '$[1]'))
        from json_each(?)
    )
"""
_RESULTS = "select * from gate_results where validation_id in (select value from json_each(?)) order by rowid"


def _page_path(warehouse: Warehouse, validation_id: int) -> Path:
    return warehouse.reports / "data_docs" / f"{validation_id}.html"


def write_data_docs(warehouse: Warehouse, validation_id: int) -> None:
    """The gate calls this while Great Expectations is loaded, so that publishing need not load it."""
    from infoflow.quality import data_docs

    ledger = Ledger(warehouse)
    [judged] = ledger.rows("select * from validations where validation_id = ?", validation_id)
    body = judged["report"] and data_docs.render(
        *(judged[name] for name in ("report", "partition", "run_id", "judged_at"))
    )
    results = ledger.rows(_RESULTS, json.dumps([validation_id]))
    page = render_page("quality/data_docs.html", judged=judged, results=results, body=body)
    warehouse.write_text(_page_path(warehouse, validation_id), page)


def data_docs_page(warehouse: Warehouse, validation_id: int) -> Path:
    """Written again from the ledger if it is missing."""
    if not (path := _page_path(warehouse, validation_id)).exists():
        write_data_docs(warehouse, validation_id)
    return path


def standing(warehouse: Warehouse) -> list[dict[str, Any]]:
    """The latest judgement of each partition in the manifest, with its results, in the order of the stages."""
    ledger, stages = Ledger(warehouse), warehouse.manifest().stages
    names = [(gate, partition) for gate, partitions in stages.items() for partition in sorted(partitions)]
    latest: dict[int, Any] = {
        row["validation_id"]: row | {"results": []} for row in ledger.rows(_LATEST, json.dumps(names))
    }
    for result in ledger.rows(_RESULTS, json.dumps(list(latest))):
        latest[result["validation_id"]]["results"].append(result)
    return sorted(latest.values(), key=lambda row: names.index((row["gate"], row["partition"])))


def starters(warehouse: Warehouse) -> dict[str, Any]:
    """The tasks on pairs that the starter scores, and whether a starter labels the numerals."""
    manifest = warehouse.manifest()
    tasks = warehouse.scan(MODEL_TASKS, manifest.files(MODEL_TASKS.name)).filter(scored_by="starter")
    numerals = warehouse.scan(NUMERALS, manifest.files(NUMERALS.name)[-1:]).select("model_id").head(1).collect()
    return {"tasks": tasks.collect().to_dicts(), "claims": numerals["model_id"].str.starts_with("starter").any()}


def write_reports(warehouse: Warehouse) -> None:
    """Reads only what it shows, however long the ledger is."""
    ledger = Ledger(warehouse)
    with warehouse.lock("reports"):
        gates = standing(warehouse)
        recent = ledger.rows(f"select {_COLUMNS} from validations order by validation_id desc limit ?", RECENT_SHOWN)
        for judged in gates + recent:
            data_docs_page(warehouse, judged["validation_id"])
        page = render_page(
            "quality/index.html",
            gates=gates,
            recent=recent,
            starters=starters(warehouse),
            waivers=ledger.rows("select * from waivers order by waived_at desc"),
            has_evaluation=(warehouse.reports / "evaluation.html").exists(),
            written_at=now(),
        )
        warehouse.write_text(warehouse.reports / "index.html", page)

"""The gates, read from the ledger, so that a failure shows before anything is published."""

import json
import shlex

from flask import Blueprint, abort, render_template

from infoflow.quality.gate import failures
from infoflow.stages import STAGES
from infoflow.warehouse.ledger import Ledger
from infoflow.web.site import NothingPublished, Row, published, site

pages = Blueprint("gates", __name__, url_prefix="/gates")
OUTCOMES = ("failed", "warned", "waived", "passed", "not_applicable")  # the worst first
HISTORY_SHOWN = 20
_JUDGEMENTS = """
    select validation_id, gate, partition, run_id, judged_at, json_group_array(outcome) as outcomes
    from validations join gate_results using (validation_id)
    where validation_id in ({})
    group by validation_id order by validation_id desc
"""


def _judgements(which: str, *parameters: object) -> list[Row]:
    rows = Ledger(site().warehouse).rows(_JUDGEMENTS.format(which), *parameters)
    for row in rows:
        row["outcomes"] = json.loads(row["outcomes"])
        row["outcome"] = min(row["outcomes"], key=OUTCOMES.index)
    return rows


def latest_judgements() -> dict[str, list[Row]]:
    """By gate, in the order of the flow. A partition that has since been unloaded is left out."""
    loaded = site().warehouse.manifest().stages
    latest = _judgements("select max(validation_id) from validations group by gate, partition")
    latest.sort(key=lambda row: row["partition"])
    by_gate = {
        gate: [row for row in latest if row["gate"] == gate and row["partition"] in loaded.get(gate, {})]
        for gate in STAGES
    }
    return {gate: rows for gate, rows in by_gate.items() if rows}


def _published_ids(results: list[Row]) -> dict[str, set[str]]:
    """The documents among the failing rows that have a page. Those that are held back have none."""
    found = {}
    for column, table in (("announcement_id", "announcements"), ("story_id", "stories")):
        ids = [str(row[column]) for result in results for row in result["rows"] if column in row]
        query = f"select {column} from {table} where {column} in (select unnest($ids))"
        try:
            found[column] = {row[column] for row in published().rows(query, ids=ids)} if ids else set()
        except NothingPublished:
            return {}
    return found


@pages.get("/")
def gates() -> str:
    warehouse = site().warehouse
    waivers = Ledger(warehouse).rows("select * from waivers order by waived_at desc")
    return render_template("gates.html", gates=latest_judgements(), failures=failures(warehouse), waivers=waivers)


@pages.get("/<int(max=9999999999):validation_id>")
def gate(validation_id: int) -> str:
    warehouse = site().warehouse
    (judgement,) = _judgements("?", validation_id) or abort(404, "There is no such judgement of a gate.")
    results = Ledger(warehouse).rows("select * from gate_results where validation_id = ?", validation_id)
    results.sort(key=lambda result: OUTCOMES.index(result["outcome"]))
    where = judgement["gate"], judgement["partition"]
    for result in results:
        result["rows"] = json.loads(result["failing_rows"] or "[]")
        options = ["--by", "NAME", "--reason", "WHY", "--warehouse", str(warehouse.root)]
        result["waiver"] = shlex.join(["infoflow", "waive", *where, result["expectation"], *options])
    recent = "select validation_id from validations where gate = ? and partition = ? order by 1 desc limit ?"
    return render_template(
        "gate.html",
        judgement=judgement,
        results=results,
        is_holding=any(each["validation_id"] == validation_id for each in failures(warehouse)),
        history=_judgements(recent, *where, HISTORY_SHOWN),
        published_ids=_published_ids(results),
    )

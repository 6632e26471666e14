"""A gate runs a stage's suite on one partition, records each outcome, and says whether it may be committed."""

import json
import re
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

import duckdb

from infoflow import resources
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.quality.outcome import ERROR_PREFIX
from infoflow.warehouse.database import connect, parquet_source
from infoflow.warehouse.ledger import Ledger, insert, now
from infoflow.warehouse.manifest import File
from infoflow.warehouse.store import Warehouse, key_of
from infoflow.warehouse.tables import Table


@dataclass(frozen=True)
class Subject:
    """What a gate judges. A suite's SQL names these files as `output.TABLE` and `input.TABLE`."""

    gate: str
    partition: str
    outputs: list[File]
    inputs: list[File]
    tables: dict[str, Table]

    @property
    def key(self) -> str:
        """Of what the suite reads, so that a waiver outlives a move of the dumps."""
        judged = _tables_named(self.gate)
        return key_of(sorted(file.sha256 for file in self.outputs if ("output", file.table) in judged))


@cache
def read_suite(gate: str) -> dict[str, Any]:
    return json.loads((resources.EXPECTATIONS / f"{gate}.json").read_bytes())


def _tables_named(gate: str) -> set[tuple[str, str]]:
    return set(re.findall(r"\b(output|input|committed)\.(\w+)", json.dumps(read_suite(gate))))


def _waivers(warehouse: Warehouse, gate: str, partition: str) -> list[dict[str, Any]]:
    return Ledger(warehouse).rows("select * from waivers where gate = ? and partition = ?", gate, partition)


def rules_key(context: Context, gate: str, partition: str) -> str:
    """Changes when the same data could get another verdict."""
    suite = json.dumps(read_suite(gate))
    thresholds = {name: value for name, value in context.variables().items() if name in suite}
    waivers = _waivers(context.warehouse, gate, partition)
    return key_of(suite, thresholds, waivers, _reasons_to_judge_again(context.warehouse, gate, partition))


def _reasons_to_judge_again(warehouse: Warehouse, gate: str, partition: str) -> list[Any]:
    """A check that raised an error said nothing about the data, and a hold that the ledger has lost explains nothing.

    Each new error changes the rules' key once, so the next run tries again, and a pass is final.
    """
    query = """
        select validation_id, observed like ? as raised from validations join gate_results using (validation_id)
        where gate = ? and partition = ? and passed = 0 and outcome = 'failed' order by validation_id
    """
    failed = Ledger(warehouse).rows(query, f"{ERROR_PREFIX}%", gate, partition)
    held_by = warehouse.manifest().partition(gate, partition).held_by
    is_lost = held_by is not None and all(row["validation_id"] != held_by for row in failed)
    return [[row["validation_id"] for row in failed if row["raised"]][-1:], is_lost]


def _connect(context: Context, subject: Subject) -> duckdb.DuckDBPyConnection:
    warehouse = context.warehouse
    connection = connect(warehouse, context.variables() | {"partition_name": subject.partition})
    for schema, name in _tables_named(subject.gate):
        if schema == "committed":  # without any that this very run is rebuilding
            files = [file for file in warehouse.manifest().files(name) if (warehouse.root / file.path).exists()]
        else:
            files = [file for file in (subject.outputs if schema == "output" else subject.inputs) if file.table == name]
        paths = warehouse.paths(subject.tables[name], files)
        connection.execute(f"create schema if not exists {schema}")
        connection.execute(f"create view {schema}.{name} as from {parquet_source(paths)}")
    return connection


def judge(context: Context, subject: Subject) -> int | None:
    """None if the partition passes; otherwise the id of the validation that holds it back."""
    from infoflow.quality.reports import write_data_docs
    from infoflow.quality.validation import validate

    waivers = _waivers(context.warehouse, subject.gate, subject.partition)
    waived = {waiver["expectation"] for waiver in waivers if waiver["input_key"] == subject.key}
    running = context.warehouse.lock(f"task-{key_of(subject.gate, subject.key)}")  # puts off cleanup
    with running, _connect(context, subject) as connection:
        outcomes, report = validate(connection, read_suite(subject.gate), context.variables(), waived)
    passed = not any(outcome.outcome == "failed" for outcome in outcomes)
    with Ledger(context.warehouse).open() as ledger:
        # Now, or a run that is killed later would leave results with no settings.
        context.record_run(ledger, now())
        validation_id = insert(
            ledger,
            "validations",
            run_id=context.run_id,
            gate=subject.gate,
            partition=subject.partition,
            input_key=subject.key,
            judged_at=now(),
            passed=passed,
            report=report,
        )
        for outcome in outcomes:
            insert(ledger, "gate_results", validation_id=validation_id, **asdict(outcome))
        for file in [] if passed else subject.outputs:  # cleanup keeps them for a waiver
            insert(ledger, "held_files", validation_id=validation_id, path=file.path)
    write_data_docs(context.warehouse, validation_id)
    return None if passed else validation_id


def failures(warehouse: Warehouse) -> list[dict[str, Any]]:
    """The failed expectations that hold something back now."""
    held = warehouse.manifest().holds()
    query = """
        select gate, partition, input_key, gate_results.* from gate_results join validations using (validation_id)
        where outcome = 'failed' and validation_id in (select value from json_each(?))
    """
    return Ledger(warehouse).rows(query, json.dumps(held)) if held else []


def waive(warehouse: Warehouse, gate: str, partition: str, expectation: str, name: str, reason: str) -> None:
    """Accepts one failure for the data that failed. Other data in the same partition is judged afresh."""
    if not name.strip() or not reason.strip():
        raise InputError("A waiver needs a name and a reason.")
    failing = {(each["gate"], each["partition"], each["expectation"]): each for each in failures(warehouse)}
    failure = failing.get((gate, partition, expectation))
    if failure is None:
        listed = "; ".join(" ".join(names) for names in failing) or "nothing"
        raise InputError(f"{gate} {partition} {expectation} is not failing. Failing now: {listed}.")
    if not failure["waivable"]:
        raise InputError(f"{expectation} cannot be waived: the published tables would be wrong. {failure['advice']}")
    where = {"gate": gate, "partition": partition, "expectation": expectation, "input_key": failure["input_key"]}
    for earlier in _waivers(warehouse, gate, partition):
        if where.items() <= earlier.items():
            raise InputError(f"{earlier['waived_by']} has waived this already. The next run publishes it.")
    Ledger(warehouse).add("waivers", **where, waived_by=name, reason=reason, waived_at=now())

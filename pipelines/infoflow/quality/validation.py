"""Runs one suite with Great Expectations, and reads its results. Slow to import."""

import json
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

os.environ["GX_ANALYTICS_ENABLED"] = "false"

import duckdb
import great_expectations as gx
from great_expectations.data_context.types.base import ProgressBarsConfig

from infoflow.quality import dialect

FAILING_ROWS_KEPT = 20


@dataclass(frozen=True)
class Outcome:
    expectation: str
    description: str
    severity: str  # fail or warn
    threshold: str
    observed: str | None
    outcome: str  # passed, failed, warned, waived or not_applicable
    failing_rows: str  # JSON
    advice: str
    waivable: bool


def validate(
    connection: duckdb.DuckDBPyConnection,
    suite: dict[str, Any],
    variables: Mapping[str, Any],
    waived: Collection[str],
) -> tuple[list[Outcome], str]:
    """Each expectation's outcome, and Great Expectations' own report as JSON."""
    connection.execute(f"create view batch as {suite['meta']['batch']}")
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    options = dialect.engine_options(connection)
    source = context.data_sources.add_sql("warehouse", connection_string=dialect.URL, kwargs=options)
    batch = source.add_table_asset("batch", table_name="batch").add_batch_definition_whole_table("all").get_batch()
    expectations = gx.ExpectationSuite(name=suite["name"], expectations=json.loads(json.dumps(suite["expectations"])))
    report = batch.validate(expectations, expectation_parameters=dict(variables), result_format="COMPLETE")
    connection.abort()  # the rows of its last query may be unread

    results = {result.expectation_config.meta["name"]: result for result in report.results if result.expectation_config}
    outcomes = [
        _outcome(connection, expectation, results[expectation["meta"]["name"]], variables, waived)
        for expectation in suite["expectations"]
    ]
    return outcomes, json.dumps(report.to_json_dict(), default=str)


def _error_in(result: Any) -> str | None:
    """An engine's error comes back inside the result, either directly or under each metric that failed."""
    found = result.exception_info or {}
    entries = [found] if "raised_exception" in found else found.values()
    return next((str(entry["exception_message"]) for entry in entries if entry["raised_exception"]), None)


def _threshold(expectation: dict[str, Any], variables: Mapping[str, Any]) -> str:
    bounds = [
        f"{words} {variables[expectation['kwargs'][bound]['$PARAMETER']]:g}"
        for bound, words in (("min_value", "at least"), ("max_value", "at most"))
        if bound in expectation["kwargs"]
    ]
    query = expectation["kwargs"].get("unexpected_rows_query", "")
    used = [f"{name} = {value}" for name, value in variables.items() if name != "zone" and f"'{name}'" in query]
    return " and ".join(bounds) or "0 rows" + "".join(f" ({each})" for each in used)


def _outcome(
    connection: duckdb.DuckDBPyConnection,
    expectation: dict[str, Any],
    result: Any,
    variables: Mapping[str, Any],
    waived: Collection[str],
) -> Outcome:
    meta, error = expectation["meta"], _error_in(result)
    severity = "warn" if expectation["severity"] == "warning" else "fail"
    observed = result.result.get("observed_value")
    judges = meta.get("judges", "batch")
    if error:
        outcome, observed = "failed", f"error: {error}"
    elif observed is None or (result.success and not connection.sql(f"select 1 from {judges} limit 1").fetchall()):
        outcome, observed = "not_applicable", None
    elif result.success:
        outcome = "passed"
    else:
        outcome = "warned" if severity == "warn" else "failed"

    rows = result.result.get("details", {}).get("unexpected_rows", [])[:FAILING_ROWS_KEPT]
    if outcome in ("failed", "warned") and not error and "failing_rows" in meta:
        rows = connection.sql(meta["failing_rows"]).limit(FAILING_ROWS_KEPT).pl().to_dicts()
    return Outcome(
        expectation=meta["name"],
        description=expectation["description"],
        severity=severity,
        threshold=_threshold(expectation, variables),
        observed=f"{observed:.4g}" if isinstance(observed, float) else None if observed is None else str(observed),
        outcome="waived" if outcome == "failed" and meta["name"] in waived else outcome,
        failing_rows=json.dumps(rows, default=str),
        advice=meta["advice"],
        waivable=meta.get("waivable", True),
    )

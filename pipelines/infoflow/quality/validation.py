"""Runs one suite with Great Expectations, and reads its results. Slow to import."""

import json
import os
from collections.abc import Collection, Mapping
from typing import Any

os.environ["GX_ANALYTICS_ENABLED"] = "false"

import duckdb
import great_expectations as gx
from great_expectations.data_context.types.base import ProgressBarsConfig

from infoflow.quality import dialect
from infoflow.quality.outcome import ERROR_PREFIX, Outcome
from infoflow.warehouse.faults import is_interruption

FAILING_ROWS_KEPT = 20
ERROR_ADVICE = "The check itself could not run, so the next run tries it again. If the error stays, report it."


def validate(
    connection: duckdb.DuckDBPyConnection,
    suite: dict[str, Any],
    variables: Mapping[str, Any],
    waived: Collection[str],
) -> tuple[list[Outcome], str | None]:
    """Each expectation's outcome, and Great Expectations' own report as JSON if it got as far as making one."""
    try:
        report = _run(connection, suite, variables)
        results = {each.expectation_config.meta["name"]: each for each in report.results}
        found = [_read(connection, each, results[each["meta"]["name"]]) for each in suite["expectations"]]
        as_json = json.dumps(report.to_json_dict(), default=str)
    except duckdb.Error as error:
        if is_interruption(error):
            raise
        found, as_json = [_raised(str(error))] * len(suite["expectations"]), None
    outcomes = zip(suite["expectations"], found, strict=True)
    return [_outcome(expectation, variables, waived, *each) for expectation, each in outcomes], as_json


def _run(connection: duckdb.DuckDBPyConnection, suite: dict[str, Any], variables: Mapping[str, Any]) -> Any:
    connection.execute(f"create view batch as {suite['meta']['batch']}")
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    options = dialect.engine_options(connection)
    source = context.data_sources.add_sql("warehouse", connection_string=dialect.URL, kwargs=options)  # type: ignore[call-arg]
    batch = source.add_table_asset("batch", table_name="batch").add_batch_definition_whole_table("all").get_batch()
    expectations = gx.ExpectationSuite(name=suite["name"], expectations=json.loads(json.dumps(suite["expectations"])))
    report = batch.validate(expectations, expectation_parameters=dict(variables), result_format="COMPLETE")
    connection.abort()  # the rows of its last query may be unread
    return report


Found = tuple[str, Any, list[dict[str, Any]]]  # the outcome before any waiver, the observed value, and failing rows


def _raised(message: str) -> Found:
    return "failed", ERROR_PREFIX + message.strip().partition("\n")[0], []


def _error_in(result: Any) -> str | None:
    """An engine's error comes back inside the result, either directly or under each metric that failed."""
    found = result.exception_info or {}
    entries = [found] if "raised_exception" in found else found.values()
    return next((str(entry["exception_message"]) for entry in entries if entry["raised_exception"]), None)


def _read(connection: duckdb.DuckDBPyConnection, expectation: dict[str, Any], result: Any) -> Found:
    meta, details = expectation["meta"], result.result
    if error := _error_in(result):
        return _raised(error)
    observed = details.get("observed_value", details.get("unexpected_count"))
    judged = f"select 1 from {meta.get('judges', 'batch')} limit 1"
    if observed is None or (result.success and not connection.sql(judged).fetchall()):
        return "not_applicable", None, []
    if result.success:
        return "passed", observed, []
    if "failing_rows" in meta:
        rows = connection.sql(meta["failing_rows"]).limit(FAILING_ROWS_KEPT).pl().to_dicts()
    else:
        values = [{expectation["kwargs"].get("column"): each} for each in details.get("partial_unexpected_list", [])]
        rows = details.get("details", {}).get("unexpected_rows", values)[:FAILING_ROWS_KEPT]
    return "warned" if expectation["severity"] == "warning" else "failed", observed, rows


def _threshold(expectation: dict[str, Any], variables: Mapping[str, Any]) -> str:
    arguments = expectation["kwargs"]
    bounds = [
        f"{words} {variables[bound['$PARAMETER']] if isinstance(bound, dict) else bound:g}"
        for name, words in (("min_value", "at least"), ("max_value", "at most"))
        if (bound := arguments.get(name)) is not None
    ]
    query = arguments.get("unexpected_rows_query", "")
    used = [f"{name} = {value}" for name, value in variables.items() if name != "zone" and f"'{name}'" in query]
    return " and ".join(bounds) or "0 rows" + "".join(f" ({each})" for each in used)


def _outcome(
    expectation: dict[str, Any],
    variables: Mapping[str, Any],
    waived: Collection[str],
    outcome: str,
    observed: Any,
    rows: list[dict[str, Any]],
) -> Outcome:
    meta = expectation["meta"]
    waivable = meta.get("waivable", True) and meta["name"] != "row_accounting"
    return Outcome(
        expectation=meta["name"],
        description=expectation["description"],
        severity="warn" if expectation["severity"] == "warning" else "fail",
        threshold=_threshold(expectation, variables),
        observed=f"{observed:.4g}" if isinstance(observed, float) else None if observed is None else str(observed),
        outcome="waived" if outcome == "failed" and waivable and meta["name"] in waived else outcome,
        failing_rows=json.dumps(rows, default=str),
        advice=ERROR_ADVICE if str(observed).startswith(ERROR_PREFIX) else meta["advice"],
        waivable=waivable,
    )

"""What the pack's pages say, read from the published database and the ledger."""

import json
import math
from collections.abc import Iterable
from typing import Any

import duckdb

from infoflow.config import Config
from infoflow.config.gates import Gates

Row = dict[str, Any]
TREND_POINTS = 60

RECONCILIATION = """
    with outcomes as (
        select
            file,
            sum(row_count) filter (where outcome = 'kept') as kept,
            sum(row_count) filter (where outcome = 'duplicate') as duplicate,
            sum(row_count) filter (where outcome not in ('kept', 'duplicate')) as filtered,
            string_agg(outcome || ': ' || row_count, ', ' order by outcome)
                filter (where outcome not in ('kept', 'duplicate') and row_count > 0) as filtered_by
        from row_outcomes group by file
    ),
    rejected as (select file, count(*) as rejected from rejects group by file),
    published as (
        select file, 'announcements' as published_in, count(*) as published from announcements group by file
        union all select file, 'story_events', count(*) from story_events group by file
        union all select origin, 'labels', count(*) from labels group by origin
    ),
    counted as (
        select
            file, source, sha256, size_bytes, rows_read,
            coalesce(columns('^(kept|duplicate|filtered|rejected)$'), 0)::bigint, filtered_by, published_in,
            case when source in ('asx', 'rna', 'labels') then coalesce(published, 0) end as published
        from input_files left join outcomes using (file) left join rejected using (file)
        left join published using (file)
    )
    select *, rows_read - kept - duplicate - filtered - rejected as unaccounted from counted order by file
"""
WITHOUT_TEXT = """
    select
        'announcement' as source, year, announcement_id as document_id, array_to_string(tickers, ' ') as tickers,
        title, text_status as status, text_detail as detail, document, file, line
    from announcements where not has_text
    union all
    select 'story', year, story_id, array_to_string(tickers, ' '), title, 'empty', null, null, file, line
    from stories where coalesce(trim(title), '') = '' and coalesce(trim(body), '') = ''
    order by year, source, document_id
"""
RUNS = """
    with timed as (select run_id, sum(seconds) as seconds, bool_or(stage = 'publish') as published
        from stage_runs group by run_id),
    judged as (
        select run_id, count(distinct validation_id) as judgements, count_if(outcome = 'failed')::bigint as failed,
            count_if(outcome = 'warned')::bigint as warned, count_if(outcome = 'waived')::bigint as waived
        from gate_results group by run_id
    )
    select * from runs left join timed using (run_id) left join judged using (run_id) order by started_at desc
"""
JUDGEMENTS = """
    select validation_id, run_id, gate, partition, judged_at, count_if(outcome = 'failed') = 0 as passed
    from gate_results group by all order by validation_id desc
"""


def rows(relation: duckdb.DuckDBPyRelation) -> list[Row]:
    return relation.pl().to_dicts()


def grouped(all_rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in all_rows:
        groups.setdefault(row[column], []).append(row)
    return groups


def changed_settings(settings: str) -> list[Row]:
    """Those of a run's settings that differ from this release's defaults."""
    defaults = Config().model_dump(mode="json")
    return [
        {"section": section, "name": name, "value": value, "default": default}
        for section, values in json.loads(settings).items()
        for name, value in values.items()
        if value != (default := defaults.get(section, {}).get(name))
    ]


def changed_thresholds(runs: Iterable[Row]) -> list[Row]:
    """Each value that a threshold has had other than its default, with the runs that used it."""
    found: dict[tuple[str, Any], Row] = {}
    for run in runs:
        for each in changed_settings(run["settings"]):
            if each["section"] == "gates":
                field = Gates.model_fields.get(each["name"])
                about: Row = each | {"description": field and field.description, "runs": []}
                found.setdefault((each["name"], each["value"]), about)["runs"].append(run["run_id"])
    return list(found.values())


def _number(observed: str | None) -> float:
    try:
        return value if math.isfinite(value := float(observed or 0)) else 0
    except ValueError:
        return 0


def trend(results: list[Row]) -> list[Row]:
    """The latest results, oldest first, each placed from 0 to 1 in time and in observed value."""
    shown = results[-TREND_POINTS:]
    values = [_number(result["observed"]) for result in shown]
    low, span = min(0, *values), max(values) - min(0, *values)
    return [
        result | {"x": place / max(len(shown) - 1, 1), "y": (value - low) / (span or 1)}
        for place, (result, value) in enumerate(zip(shown, values, strict=True))
    ]

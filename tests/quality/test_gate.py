"""The gate's machinery, on a stage of the test's own that stores whatever numbers it is given."""

import json
import os
import signal
import threading
from html.parser import HTMLParser

import polars as pl
import pytest

from infoflow import resources, runner
from infoflow.context import Stage
from infoflow.quality import gate
from infoflow.quality.reports import write_reports
from infoflow.warehouse.cleanup import clean
from infoflow.warehouse.faults import ctrl_c_stops_queries
from infoflow.warehouse.ledger import Ledger
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Task
from tests.warehouse.ageing import age

NUMBERS = Table("numbers", {"name": pl.String, "value": pl.Float64})
MARKUP = '<script>alert("$x")</script><img src="https://example.invalid/a.png">'


def rows_of(query, name="positive", severity="critical", **meta):
    return expectation("unexpected_rows_expectation", {"unexpected_rows_query": query}, name, severity, **meta)


def expectation(kind, arguments, name, severity="critical", **meta):
    meta = {"name": name, "advice": "Mend the numbers."} | meta
    return {"type": kind, "description": f"Is {name}.", "severity": severity, "kwargs": arguments, "meta": meta}


POSITIVE = rows_of("select * from {batch} where value <= 0")


@pytest.fixture
def run(infoflow, tmp_path, monkeypatch):
    """Runs the stage on each year's values, under a suite of these expectations. False if it had nothing to do."""
    monkeypatch.setattr(resources, "EXPECTATIONS", tmp_path)

    def run(years, expectations=(POSITIVE,), name="a", batch="from output.numbers"):
        suite = {"name": "numbers", "meta": {"batch": batch}, "expectations": list(expectations)}
        (tmp_path / "numbers.json").write_text(json.dumps(suite))
        gate.read_suite.cache_clear()

        def build(job):
            rows = [(name, value) for value in job.task.settings["values"]]
            job.write(NUMBERS, pl.DataFrame(rows, schema=NUMBERS.columns, orient="row"))

        tasks = [Task(year, year, build, settings={"values": values}) for year, values in years.items()]
        stage = Stage("numbers", 1, lambda context, manifest: tasks, (NUMBERS,))
        return runner.run_stage(infoflow.context(run_id="20240101T000000-999999"), stage, {NUMBERS.name: NUMBERS})

    yield run
    gate.read_suite.cache_clear()


def committed(infoflow):
    warehouse = infoflow.warehouse
    return warehouse.scan(NUMBERS, warehouse.manifest().files(NUMBERS.name)).collect()["value"].to_list()


def latest(infoflow, column="outcome"):
    query = "select * from gate_results where validation_id = (select max(validation_id) from validations)"
    return [row[column] for row in Ledger(infoflow.warehouse).rows(query)]


def waive(infoflow, year="2024", name="positive", by="Ada", status=0):
    return infoflow("waive", "numbers", year, name, "--by", by, "--reason", "Known", status=status).output


def test_a_failed_year_keeps_its_last_good_version_and_the_others_go_on(infoflow, run):
    run({"2023": [1], "2024": [2]})
    run({"2023": [3], "2024": [-4], "2025": [-5]})
    assert committed(infoflow) == [3, 2]
    failed = [(each["partition"], json.loads(each["failing_rows"])) for each in gate.failures(infoflow.warehouse)]
    assert failed == [("2024", [{"name": "a", "value": -4}]), ("2025", [{"name": "a", "value": -5}])]
    assert not run({"2023": [3], "2024": [-4], "2025": [-5]})
    run({"2023": [3], "2024": [4], "2025": [5]})
    assert (committed(infoflow), gate.failures(infoflow.warehouse)) == ([3, 4, 5], [])


def test_a_warning_holds_nothing_back(infoflow, run):
    run({"2024": [-1]}, [POSITIVE | {"severity": "warning"}])
    assert (latest(infoflow), committed(infoflow)) == (["warned"], [-1])


def test_nothing_to_judge_is_not_a_pass(infoflow, run):
    mean = expectation("expect_column_mean_to_be_between", {"column": "value", "min_value": 1}, "large")
    run({"2024": []}, [POSITIVE, mean])
    assert latest(infoflow) == ["not_applicable"] * 2
    run({"2024": [None]}, [mean])
    assert latest(infoflow) == ["not_applicable"]


def test_an_expectation_on_each_value_fails_with_the_values(infoflow, run):
    run(
        {"2024": [1, 7]},
        [expectation("expect_column_values_to_be_in_set", {"column": "value", "value_set": [1]}, "one")],
    )
    assert (latest(infoflow), latest(infoflow, "failing_rows")) == (["failed"], ['[{"value": 7.0}]'])


def test_a_changed_threshold_judges_the_same_data_again(infoflow, run):
    bound = {"column": "value", "min_value": {"$PARAMETER": "min_link_f"}}
    suite = [expectation("expect_column_mean_to_be_between", bound, "large")]
    run({"2024": [0.5]}, suite)
    assert [latest(infoflow, name) for name in ("outcome", "threshold", "observed")] == [
        ["failed"],
        ["at least 0.6"],
        ["0.5"],
    ]
    infoflow.configure("[gates]\nmin_link_f = 0.4")
    run({"2024": [0.5]}, suite)
    assert committed(infoflow) == [0.5]


def test_a_waiver_covers_only_the_data_that_failed(infoflow, run):
    run({"2024": [-1]})
    waive(infoflow)
    assert "Ada has waived this already" in waive(infoflow, by="Bo", status=2)
    run({"2024": [-1]})
    assert (latest(infoflow), committed(infoflow)) == (["waived"], [-1])
    run({"2024": [-2]})
    assert (latest(infoflow), committed(infoflow)) == (["failed"], [-1])


def test_a_waiver_needs_a_name_and_a_failure_other_than_row_accounting(infoflow, run):
    run({"2024": [-1]}, [POSITIVE, rows_of("select * from {batch}", "row_accounting")])
    assert "needs a name" in waive(infoflow, by=" ", status=2)
    assert "Failing now: numbers 2024 positive" in waive(infoflow, year="2023", status=2)
    assert "cannot be waived" in waive(infoflow, name="row_accounting", status=2)
    assert Ledger(infoflow.warehouse).rows("select * from waivers") == []


def test_cleanup_keeps_what_is_held_back(infoflow, run):
    run({"2024": [-1]})
    age(infoflow.warehouse, days=30)
    clean(infoflow.warehouse)
    assert len(infoflow.warehouse.data_files()) == 1


@pytest.mark.parametrize("place", ["query", "batch"])
def test_a_check_that_raises_fails_and_is_tried_again_until_it_runs(infoflow, run, tmp_path, place):
    limits = tmp_path / "limits.csv"
    arguments = {
        "query": {
            "expectations": [rows_of(f"select * from {{batch}}, '{limits}' where value > most", "small", "warning")]
        },
        "batch": {"batch": f"from output.numbers, '{limits}'"},
    }[place]
    for _ in range(2):
        assert run({"2024": [1]}, **arguments)
        [failure] = gate.failures(infoflow.warehouse)
        assert failure["observed"].startswith("error: ") and "tries it again" in failure["advice"]
    limits.write_text("most\n9\n")
    assert run({"2024": [1]}, **arguments)
    assert committed(infoflow) == [1]
    assert not run({"2024": [1]}, **arguments)


def test_ctrl_c_in_a_check_records_no_verdict(infoflow, run, monkeypatch):
    from infoflow.quality.dialect import ReadOnlyDialect

    execute = ReadOnlyDialect.do_execute

    def interrupted(dialect, cursor, statement, *others):
        if "hash(range)" in statement:
            threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        execute(dialect, cursor, statement, *others)

    monkeypatch.setattr(ReadOnlyDialect, "do_execute", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), ctrl_c_stops_queries():
            run({"2024": [1]}, [rows_of("select * from {batch}, range(2000000000) where hash(range) = value")])
    finally:
        signal.signal(signal.SIGINT, before)
    assert (latest(infoflow), infoflow.warehouse.manifest().stages) == ([], {})


def test_a_hold_that_the_ledger_has_lost_is_judged_again(infoflow, run):
    run({"2024": [-1]})
    (infoflow.warehouse.root / "ledger.sqlite").unlink()
    run({"2024": [-1]})
    assert len(gate.failures(infoflow.warehouse)) == 1


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses |= {value for name, value in attributes if name in ("href", "src")}

    def handle_data(self, data):
        self.text += data


def test_data_docs_show_data_as_text_and_name_no_other_host(infoflow, run):
    known = expectation("expect_column_values_to_be_in_set", {"column": "name", "value_set": ["a"]}, "known")
    distinct = expectation("expect_column_distinct_values_to_be_in_set", known["kwargs"], "few")
    run({"2024": [-1]}, [POSITIVE, known, distinct, rows_of("select name::integer from {batch}", "whole")], MARKUP)
    write_reports(infoflow.warehouse)
    index, docs = (Page(infoflow.warehouse.reports / name) for name in ("index.html", "data_docs/1.html"))
    assert (index.addresses, docs.addresses) == ({"data:,", "data_docs/1.html"}, {"data:,", "../index.html"})
    assert not (index.tags | docs.tags) & {"script", "img"}
    assert MARKUP in index.text and "Held back" in index.text
    by_great_expectations = docs.text.partition("Great Expectations Data Docs")[2]
    assert "Evaluated Expectations" in by_great_expectations
    assert by_great_expectations.count(MARKUP) >= 2


def test_a_page_is_written_once_and_again_only_if_it_is_lost(infoflow, run):
    run({"2023": [1], "2024": [2]})
    kept, lost = sorted((infoflow.warehouse.reports / "data_docs").iterdir())
    before = kept.stat().st_mtime_ns, lost.read_text(encoding="utf-8")
    lost.unlink()
    write_reports(infoflow.warehouse)
    assert (kept.stat().st_mtime_ns, lost.read_text(encoding="utf-8")) == before

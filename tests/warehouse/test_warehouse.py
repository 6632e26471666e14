import json
import shutil
import sqlite3

import duckdb
import polars as pl
import pytest
from click.testing import CliRunner

from infoflow.cli import main
from infoflow.warehouse.faults import explanation
from infoflow.warehouse.snapshot import published_paths
from tests.faults import published_tables
from tests.support import Dumps, Infoflow, need
from tests.warehouse.ageing import age
from tests.warehouse.corpus import COMPANIES, write_year


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Published twice: the second time with a corrected document and a new announcement."""
    folder = tmp_path_factory.mktemp("original")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    write_year(dumps, 2024, COMPANIES[:2], labelled=False)
    infoflow.run(dumps)
    first = infoflow.warehouse.manifest()
    (dumps.root / "asx/2024/202400.txt").write_text("Wombat Mining has moved its registered office to Perth.")
    dumps.announcement("late", "WOM", "2024-03-10T11:00:00+11:00", "Change of director", "A director has retired.")
    infoflow.run(dumps)
    return dumps, infoflow, first


@pytest.fixture
def copy(original, infoflow):
    shutil.copytree(original[1].warehouse.root, infoflow.warehouse.root)
    return infoflow


def test_every_score_stays_with_its_run_model_and_source(original):
    _, infoflow, _ = original
    (earlier, first_listing), (later, second_listing) = rows = infoflow.query("""
        select (p_link, run_id, model_id, announcement_line, story_file, story_line), announcement_file_sha256
        from score_history where announcement_id = '202400' and story_id = '202400-report' order by published_at
    """)
    assert earlier[0] > later[0]
    assert [row[1] for row, _ in rows] == [
        run for (run,) in infoflow.query("select run_id from runs order by started_at")
    ]
    [(model,)] = infoflow.query("select model_id from models where is_current and len(starter_tasks) = 4")
    assert earlier[2:] == later[2:] == (model, 2, "rna/2024/2024-03.csv", 2)
    versions = infoflow.query("select sha256 from input_history where file like 'asx%' order by published_at")
    assert versions == [(first_listing,), (second_listing,)]


def test_the_reports_say_that_the_starter_scored(original):
    page = (original[1].warehouse.reports / "index.html").read_text(encoding="utf-8")
    assert "The starter did the scoring for LINK, FIRST, BACK, ANLY" in page


def test_superseded_files_go_after_seven_days_and_published_scores_stay(original, copy):
    warehouse, first = copy.warehouse, original[2]
    [old_texts], [old_scores] = first.files("announcement_texts"), first.files("pair_scores")
    (warehouse.root / "scratch" / "left").mkdir()
    (warehouse.root / "scratch" / "left" / "by-a-kill").write_text("half")
    age(warehouse, days=6)
    copy("clean")
    assert (warehouse.root / old_texts.path).exists()
    assert list((warehouse.root / "scratch").iterdir()) == []
    age(warehouse, days=2)
    copy.run(original[0])  # publishes, since the copy is in a new place
    assert not (warehouse.root / old_texts.path).exists()
    assert (warehouse.root / old_scores.path).exists()
    assert {path.stem for path in (warehouse.root / "receipts").iterdir()} == {
        result.key for result in warehouse.manifest().results()
    }
    assert list((warehouse.root / "locks").glob("task-*")) == []
    assert published_tables(warehouse) == published_tables(original[1].warehouse)


def test_a_file_counts_its_days_from_when_it_was_last_needed(copy):
    warehouse = copy.warehouse
    age(warehouse, days=100)
    [texts] = warehouse.manifest().files("announcement_texts")
    with warehouse.changing_manifest() as manifest:
        del manifest.stages["extract"]
    assert texts.path in published_paths(warehouse)
    age(warehouse, days=100)
    copy("clean")
    assert (warehouse.root / texts.path).exists()  # the database still names it
    (warehouse.root / "published.json").unlink()
    assert warehouse.renew([texts.path])
    copy("clean")
    assert (warehouse.root / texts.path).exists()


def test_cleanup_waits_for_a_running_stage(copy):
    age(copy.warehouse, days=30)
    before = copy.warehouse.data_files()
    with copy.warehouse.lock("task-on-another-machine"):
        assert "A stage is running" in copy("clean").output
    assert copy.warehouse.data_files() == before
    copy("clean")
    assert len(copy.warehouse.data_files()) < len(before)


def test_lost_data_files_are_rebuilt_from_the_dumps(original, copy):
    for table in ("events", "listed", "stories", "pairs", "story_sentences", "pair_features", "model_tasks"):
        shutil.rmtree(copy.warehouse.root / "data" / table)
    for file in copy.warehouse.manifest().files("pair_scores"):
        (copy.warehouse.root / file.path).unlink()
    shutil.rmtree(copy.warehouse.reports)
    copy.run(original[0])
    assert published_tables(copy.warehouse) == published_tables(original[1].warehouse)
    assert "Nothing new" in copy.run(original[0]).output


def test_a_lost_file_whose_dump_is_gone_is_named_and_nothing_is_published(copy, dumps):
    [events] = copy.warehouse.manifest().files("events")
    for table in ("events", "stories"):
        shutil.rmtree(copy.warehouse.root / "data" / table)
    (dumps.root / "rna").mkdir()
    before = copy.warehouse.database.read_bytes()
    assert f"{events.sha256}.parquet is missing" in copy.run(dumps, status=2).output
    assert copy.warehouse.database.read_bytes() == before


def test_a_view_of_a_moved_warehouse_says_how_to_mend_it(original, copy, tmp_path):
    copy.run(original[0])
    moved = Infoflow(copy.warehouse.root.rename(tmp_path / "moved"))
    assert moved.query("select count(*) from announcements") == [(3,)]
    assert "the warehouse was moved" in moved("query", "from announcement_texts", status=2).output


def commands(dumps):
    """Each command with a warehouse, with arguments that get as far as opening it."""
    samples = {
        "run": [dumps.root],
        "check": [dumps.root],
        "query": ["select 1"],
        "waive": ["a", "b", "c", "--by", "Ada", "--reason", "Known"],
        "explain": ["1", "2"],
        "export": ["pairs", dumps.root / "pairs.csv"],
        "forget": ["rna/2024/2024-03.csv"],
    }
    plain = ("status", "evaluate", "audit", "audit verify", "clean", "models", "demo", "serve")
    found = {name: [name, *arguments] for name, arguments in samples.items()} | {name: name.split() for name in plain}
    return {name: arguments for name, arguments in found.items() if arguments[0] in main.list_commands(None)}


def invoke(arguments, root):
    return CliRunner().invoke(main, [*map(str, arguments), "--warehouse", str(root)], catch_exceptions=False)


def test_every_command_refuses_a_newer_format_and_touches_nothing(dumps, tmp_path):
    (root := tmp_path / "newer").mkdir()
    (root / "manifest.json").write_text(json.dumps({"stages": ["another shape"], "format_version": 2}))
    for arguments in commands(dumps).values():
        result = invoke(arguments, root)
        assert (result.exit_code, "format version 2" in result.output) == (2, True), arguments
    assert [path.name for path in root.iterdir()] == ["manifest.json"]


def test_a_command_that_only_looks_creates_no_warehouse(dumps, tmp_path):
    write_year(dumps, 2024, COMPANIES[:1])
    for name, arguments in commands(dumps).items():
        if name not in ("run", "demo", "serve"):
            invoke(arguments, tmp_path / "mistyped")
            assert not (tmp_path / "mistyped").exists(), name


def test_a_damaged_manifest_is_named(dumps, tmp_path):
    (tmp_path / "manifest.json").write_text('{"format_version": 1, "sta')
    assert "manifest.json is damaged" in invoke(["status"], tmp_path).output


def test_each_library_has_its_full_disk_explained(tmp_path):
    (full := tmp_path / "full").symlink_to("/dev/full")
    need(full.exists(), "/dev/full")
    small = "pragma max_page_count = 2; create table t (x); insert into t values (zeroblob(100000))"
    for write in (
        lambda: full.write_text("text"),
        lambda: pl.DataFrame({"x": range(100_000)}).write_parquet(full),
        lambda: duckdb.connect().execute(f"copy (from range(9)) to '{full}' (format parquet, use_tmp_file false)"),
        lambda: sqlite3.connect(tmp_path / "small.sqlite").executescript(small),
    ):
        with pytest.raises(Exception) as caught:
            write()
        assert explanation(caught.value).startswith("The disk is full")
    assert explanation(KeyError("a fault of our own")) is None

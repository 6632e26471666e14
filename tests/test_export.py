import csv
import shutil

import duckdb
import polars as pl
import pytest

from infoflow import export
from tests.marts.scenario import FORMULA, PROFIT, loaded_fixture  # noqa: F401


def test_csv_is_safe_in_a_spreadsheet_and_marked_as_utf8(loaded, tmp_path):
    loaded("export", "stories", tmp_path / "stories.CSV")
    assert (tmp_path / "stories.CSV").read_bytes().startswith(b"\xef\xbb\xbfstory_id,")
    with (tmp_path / "stories.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["story_id"]: row for row in csv.DictReader(file)}
    assert rows["rain"]["title"] == "'" + FORMULA
    assert rows["first"]["tickers"] == '["WOM"]'
    assert [(rows["first"]["body"],)] == loaded.query("select body from stories where story_id = 'first'")


def test_parquet_holds_the_rows_unchanged(loaded, tmp_path):
    loaded("export", "stories", tmp_path / "it's [1].parquet")
    assert pl.read_parquet(tmp_path / "it's [1].parquet", glob=False).rows() == loaded.query("from stories")


def test_a_duckdb_file_holds_everything_with_no_views_and_all_descriptions(loaded, tmp_path):
    loaded("export", tmp_path / "all.duckdb")
    assert [path.name for path in tmp_path.iterdir()] == ["all.duckdb"]
    copy = shutil.move(tmp_path / "all.duckdb", tmp_path / "laptop.duckdb")
    described = "select table_name, column_name, comment from duckdb_columns() where not internal order by all"
    with duckdb.connect(copy, read_only=True, config={"enable_external_access": False}) as connection:
        for (table,) in loaded.query("show tables"):
            assert connection.sql(f"from {table}").fetchall() == loaded.query(f"from {table}")
        assert connection.sql(described).fetchall() == loaded.query(described)
        assert connection.sql("from duckdb_tables() where comment is null").fetchall() == []
        assert connection.sql("from announcement_texts where announcement_id = '007'").fetchall() == [("007", PROFIT)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["links"], "does not end in .csv"),
        (["links.csv"], "holds one table"),
        (["links; drop table links", "out.csv"], "The tables are: "),
        (["links", "nowhere/links.csv"], "no folder"),
    ],
)
def test_wrong_usage_is_named_and_writes_nothing(loaded, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in loaded("export", *arguments, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_the_published_file_cannot_be_overwritten(loaded):
    assert "belongs to the warehouse" in loaded("export", "links", loaded.warehouse.database, status=2).stderr


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    target = tmp_path / "out.parquet"
    target.write_bytes(b"earlier")
    with duckdb.connect() as connection, pytest.raises(duckdb.Error):
        export.write_parquet(connection.sql("select ('x' || range)::int from range(9)"), target)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]

import pytest

from infoflow.warehouse.catalog import catalog
from tests.support import Dumps, Infoflow

PROFIT = "Wombat Mining today reported a record net profit of $13,500,000 for the year, up 45.3% on higher zinc output."


def announce(dumps):
    dumps.announcement("007", "WOM", "2024-12-31T15:00:00+11:00", "Record profit", PROFIT)


def report(dumps):
    body = "Wombat Mining <WOM.AX> said net profit rose 45 pct to a record A$13.5 mln on higher zinc output."
    dumps.story("s1", "WOM", "2024-12-31T15:04:00+11:00", "Wombat posts record profit", body)
    dumps.story(
        "s2", "WOM", "2025-01-02T12:00:00+11:00", "Rain closes outback roads", "Trucks are waiting for dry weather."
    )


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loaded")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    announce(dumps)
    report(dumps)
    infoflow.run(dumps)
    return dumps, infoflow


def test_the_story_that_reports_the_announcement_is_linked_with_no_labels(loaded):
    _, infoflow = loaded
    assert infoflow.query("select announcement_id, story_id, is_link, is_first from pair_scores order by all") == [
        ("007", "s1", True, True),
        ("007", "s2", False, False),
    ]
    assert infoflow.query("select distinct model_id like 'starter%' from pair_scores") == [(True,)]


def test_a_second_run_changes_nothing(loaded):
    dumps, infoflow = loaded
    before = infoflow.warehouse.database.stat().st_mtime_ns
    assert "Nothing new" in infoflow.run(dumps).output
    assert infoflow.warehouse.database.stat().st_mtime_ns == before


def test_the_order_of_the_dumps_does_not_matter(loaded, dumps, infoflow):
    report(dumps)
    infoflow.run(dumps, "--year", 2025)
    announce(dumps)
    infoflow.run(dumps)
    assert infoflow.tables() == loaded[1].tables()


def test_every_published_table_and_column_is_described(loaded):
    _, infoflow = loaded
    described = infoflow.query(
        "select table_name, column_name from duckdb_columns() where database_name = 'infoflow' and comment != ''"
    )
    columns = [(table.name, row[0]) for table in catalog() for row in infoflow.query(f"describe {table.name}")]
    assert sorted(described) == sorted(columns)
    assert all(table.description.startswith("One row") for table in catalog())

from infoflow import resources
from tests.marts.scenario import loaded_fixture  # noqa: F401


def test_every_mart_runs_as_it_stands_on_the_published_file(loaded):
    for path in (resources.SQL / "marts").glob("*.sql"):
        assert loaded.query(path.read_text(encoding="utf-8")) == loaded.query(f"from {path.stem}"), path.stem


def test_news_counts_as_loaded_between_a_files_events_though_they_were_filtered_out(loaded):
    assert loaded.query("select min(day)::text, max(day)::text, count(*) from news_days") == [
        ("2025-03-02", "2025-03-20", 19)
    ]

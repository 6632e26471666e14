"""A warehouse of format version 1 opens whole. If this fails, write a migration; never make the archive again."""

import tarfile

import pytest

from infoflow.stages import publish_changes
from infoflow.warehouse.database import literal, open_published
from tests.support import Dumps
from tests.warehouse.make_version_1 import ARCHIVE

IRREPLACEABLE = ("labels", "waivers", "runs", "stage_runs", "score_history", "model_history", "input_history")


@pytest.fixture
def expected(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    return {path.stem: path for path in (tmp_path / "expected").iterdir()}


def lost_rows(infoflow, name, path):
    """Later releases may add columns and rows."""
    with open_published(infoflow.warehouse) as connection:
        then = connection.sql(f"from read_parquet({literal(str(path))})")
        return then.except_(connection.table(name).select(*(f'"{column}"' for column in then.columns))).fetchall()


def test_it_publishes_the_same_tables_without_its_dumps(expected, infoflow, tmp_path):
    assert publish_changes(infoflow.context())
    assert {name: lost_rows(infoflow, name, path) for name, path in expected.items()} == {name: [] for name in expected}
    infoflow("audit")
    infoflow("audit", "verify", "--dumps", tmp_path / "dumps")


def test_its_models_still_score_and_its_labels_and_history_stay(expected, infoflow, tmp_path):
    dumps = Dumps(tmp_path / "dumps")
    models = infoflow.query("select model_id from models where len(starter_tasks) < 4")
    assert len(models) == 2
    for (model,) in models:
        dumps.story(model, "WOM", "2024-03-12T10:00:00+11:00", "Rain closes roads", "Trucks wait for dry weather.")
        infoflow.configure(f'[model]\npin = "{model}"')
        infoflow.run(dumps)
        links = "select story_id, is_link from pair_scores where announcement_id = '202400' and model_id = ?"
        assert {("202400-report", True), ("202400-other", False), (model, False)} <= set(infoflow.query(links, model))
    assert [name for name in IRREPLACEABLE if lost_rows(infoflow, name, expected[name])] == []

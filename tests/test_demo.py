import pytest
from click.testing import CliRunner

from infoflow.cli import main
from infoflow.demo import DUMPS
from infoflow.demo.make_dumps import make_dumps
from tests.support import Infoflow


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    (folder / "infoflow.toml").write_text('[exchange]\nsuffix = ".NZ"')
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        result = CliRunner().invoke(main, ["demo"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return Infoflow(folder / "warehouse" / "demo"), result.output


def test_it_keeps_out_of_the_default_warehouse_and_ignores_the_users_settings(demo):
    infoflow, _ = demo
    assert [path.name for path in infoflow.warehouse.root.parent.iterdir()] == ["demo"]
    assert infoflow.query("select source, documents, with_text from text_coverage order by all") == [
        ("announcements", 13, 13),
        ("stories", 17, 17),
    ]


def test_the_summary_shows_the_leak_the_figures_and_where_to_go(demo):
    infoflow, output = demo
    assert "synthetic" in output
    assert "{batch}" not in output  # Great Expectations prints this of a query that does not read its batch
    assert "EXCLUSIVE-Kestrel Harbour" in output.split("came before their announcement")[1].split("Figures")[0]
    assert "Figures that flowed" in output
    assert str(infoflow.warehouse.reports / "index.html") in output
    assert "serve --warehouse warehouse/demo" in output


def test_every_pair_is_labelled_and_nothing_is_rejected(demo):
    infoflow, _ = demo
    pairs = infoflow.query("select announcement_id, story_id, 'model-labelled' from pairs order by all")
    assert infoflow.query("select announcement_id, story_id, annotator from labels order by all") == pairs
    assert infoflow.query("from rejects") == []


def test_it_can_be_run_again(demo):
    infoflow, _ = demo
    assert "Read 13 announcements" in infoflow("demo").output


def test_a_warehouse_with_other_data_is_refused(dumps, infoflow):
    dumps.announcement("1", "WOM", "2024-03-01T10:00:00+11:00", "Real", "A real announcement of a real company.")
    infoflow.run_stages(dumps, "load_asx")
    before = infoflow.warehouse.manifest()
    assert "holds other data (asx/2024/announcements.csv)" in infoflow("demo", status=2).output
    assert infoflow.warehouse.manifest().stages == before.stages


def test_the_bundled_dumps_are_what_the_script_writes(tmp_path):
    def contents(folder):
        # A PDF's bytes depend on the versions of reportlab and zlib.
        return {p.relative_to(folder): p.suffix == ".pdf" or p.read_text() for p in folder.rglob("*.*")}

    make_dumps(tmp_path)
    assert contents(tmp_path) == contents(DUMPS)

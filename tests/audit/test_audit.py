import csv
import hashlib
import shutil
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.support import Dumps, Infoflow, need
from tests.warehouse.corpus import write_year

MARKUP = "<script>alert(1)</script>"
FORMULA = '=HYPERLINK("x")'


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """A run that fails text coverage, a waiver, and a run with a lowered threshold that trains a model."""
    folder = tmp_path_factory.mktemp("audited")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    write_year(dumps, 2024)
    for number, title in enumerate((MARKUP, FORMULA, "Lost", "Gone")):
        dumps.announcement(f"{MARKUP[:8]}{number}", "WOM", "2024-03-11T12:00:00+11:00", title)
    dumps.announcement("timeless", "WOM", "2024, some day", "Rejected")
    dumps.story("foreign", "WOM", "2024-03-11T12:00:00+11:00", "Gewinn", LANGUAGE="DE")
    failure = infoflow.run(dumps, status=1).output
    assert "infoflow waive extract 2024 text_coverage" in failure
    infoflow("waive", "extract", "2024", "text_coverage", "--by", MARKUP, "--reason", FORMULA)
    infoflow.configure("[gates]\nmin_link_f = 0.25")
    infoflow.run(dumps)
    infoflow("audit")
    return dumps, infoflow, infoflow.warehouse.root / "audit"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.ids, self.text = set(), set(), {""}, ""
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links |= {value for name, value in attributes if name in ("href", "src")} - {"data:,"}
        self.ids |= {value for name, value in attributes if name == "id"}

    def handle_data(self, data):
        self.text += f"{data} "


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_link_stays_in_the_pack_and_leads_somewhere(audited):
    pack = audited[2]
    pages = {path: Page(path) for path in pack.rglob("*.html")}
    reached = {pack / "index.html"}
    for path, page in pages.items():
        assert not page.tags & {"script", "img", "iframe"}
        for link in page.links:
            name, _, anchor = link.partition("#")
            target = (path.parent / unquote(name)).resolve() if name else path
            assert target.is_relative_to(pack) and target.is_file(), (path, link)
            assert not anchor or anchor in pages[target].ids, (path, link)
            reached.add(target)
    assert reached >= pages.keys()


def test_a_past_failure_shows_its_threshold_observed_value_and_rows(audited):
    text = Page(audited[2] / "gates" / "extract.html").text
    assert "Observed 0.7143, against a threshold of at least 0.75" in text
    assert "<script>0" in text and "failed" in text and "waived" in text


def test_the_rows_reconcile_from_each_file_and_its_hash(audited):
    dumps, _, pack = audited
    files = {row["file"]: row for row in table(pack / "tables" / "reconciliation.csv")}
    for name, row in files.items():
        assert row["sha256"] == hashlib.sha256((dumps.root / name).read_bytes()).hexdigest()
        assert (row["unaccounted"], row["kept"]) == ("0", row["published"])
        assert row["sha256"] in Page(pack / "inputs.html").text
    counts = {
        name: [row[column] for column in ("rows_read", "kept", "filtered", "rejected")] for name, row in files.items()
    }
    assert counts == {
        "asx/2024/announcements.csv": ["15", "14", "0", "1"],
        "labels/labels.csv": ["20", "20", "0", "0"],
        "rna/2024/2024-03.csv": ["41", "40", "1", "0"],
    }


def test_documents_without_text_are_listed_as_text(audited):
    pack = audited[2]
    assert f"{MARKUP} missing :" in Page(pack / "without-text" / "2024.html").text
    assert [row["title"] for row in table(pack / "tables" / "without_text.csv")] == [
        MARKUP,
        f"'{FORMULA}",
        "Lost",
        "Gone",
    ]


def test_waivers_and_changed_thresholds_are_on_record(audited):
    text = Page(audited[2] / "waivers.html").text
    assert f"extract 2024 text_coverage {MARKUP} {FORMULA}" in text
    assert "min_link_f" in text and "0.6 0.25" in text and "min_story_coverage" not in text


def test_a_score_leads_to_its_model_run_and_source_lines(audited):
    dumps, infoflow, pack = audited
    scores = [row for path in (pack / "scores").iterdir() for row in table(path)]
    assert [(len(scores),)] == infoflow.query("select count(*) from pair_scores")
    [score] = [row for row in scores if (row["announcement_id"], row["story_id"]) == ("202403", "202403-report")]
    for side in ("announcement", "story"):
        lines = (dumps.root / score[f"{side}_file"]).read_text(encoding="utf-8").splitlines()
        assert score[f"{side}_id"] in lines[int(score[f"{side}_line"]) - 1]
    assert "gates.min_link_f = 0.25" in Page(pack / "runs" / f"{score['run_id']}.html").text
    card = Page(pack / "models.html").text
    assert score["model_id"] in card and "ANLY 20 10" in card and "promoted" in card
    assert any(len(table(path)) == 20 for path in (pack / "labels").iterdir())


def test_verify_names_each_changed_or_missing_file(audited, tmp_path):
    dumps, infoflow, _ = audited
    assert infoflow("audit", "verify").output.count("all as recorded") == 3
    copy = Infoflow(shutil.copytree(infoflow.warehouse.root, tmp_path / "copy"))
    root, inputs = copy.warehouse.root, shutil.copytree(dumps.root, tmp_path / "dumps")
    [model] = copy.query("select model_id from models")[-1]
    changed = [root / "audit/waivers.html", inputs / "rna/2024/2024-03.csv", root / "infoflow.duckdb"]
    changed += [root / copy.warehouse.manifest().files("pairs")[0].path, root / "models" / model / "card.json"]
    missing = [root / "audit/tables/runs.csv", inputs / "asx/2024/202401.txt", root / "labels.sqlite"]
    for path in changed:
        path.write_bytes(path.read_bytes() + b" ")
    for path in missing:
        path.unlink()
    output = copy("audit", "verify", "--dumps", inputs, status=1).output
    named = {line.strip() for line in output.splitlines() if line.startswith(("  changed", "  missing"))}
    assert named == {f"changed: {path}" for path in changed} | {f"missing: {path}" for path in missing}


def test_a_pack_that_was_sent_is_verified_alone(audited, infoflow, tmp_path):
    sent = shutil.copytree(audited[2], tmp_path / "sent")
    assert "dumps: 13 files checked" in infoflow("audit", "verify", "--pack", sent, "--dumps", audited[0].root).output
    (sent / "SHA256SUMS").unlink()
    assert "missing" in infoflow("audit", "verify", "--pack", sent, status=1).output


def test_a_pack_replaces_an_earlier_one_and_nothing_else(audited, tmp_path):
    infoflow, pack = audited[1], Path(shutil.copytree(audited[2], tmp_path / "pack"))
    (pack / "notes.txt").write_text("mine")
    assert "notes.txt" in infoflow("audit", "--pack", pack, status=2).output
    (pack / "notes.txt").unlink()
    infoflow("audit", "--pack", pack)
    assert [path.name for path in tmp_path.iterdir()] == ["pack"]
    infoflow("audit", "verify", "--pack", pack)


@pytest.mark.slow
def test_a_browser_follows_a_failed_gate_to_its_rows_with_no_request(audited):
    from playwright.sync_api import sync_playwright

    need(shutil.which("chromium"), "Chromium")
    requests, complaints = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda message: complaints.append(message))
        page.goto((audited[2] / "index.html").as_uri())
        page.get_by_role("link", name="Gates", exact=True).click()
        page.get_by_role("link", name="✗").click()
        assert "Evaluated Expectations" in page.inner_text("main")
        assert page.get_by_role("cell", name="<script>0", exact=True).is_visible()
    assert complaints == []
    assert all(url.startswith(audited[2].as_uri()) for url in requests)

import os
import shutil

import pytest

from infoflow.errors import InputError
from infoflow.extract.pool import Child
from infoflow.quality.gate import failures
from tests.extract.pdfs import PROFIT, SLIP, pdf, picture_of
from tests.support import Dumps

TUESDAY, WEDNESDAY, NEXT_MONTH = (f"2024-{day}T10:00:00+11:00" for day in ("02-06", "02-07", "03-06"))


def extract(infoflow, dumps):
    infoflow.run_stages(dumps, "load_asx", "merge", "extract")
    return dict(infoflow.stored("announcements").select("announcement_id", "text_status").rows())


def texts(infoflow):
    return {id: " ".join(text.split()) for id, text in infoflow.stored("announcement_texts").rows()}


def failed(infoflow):
    return [(each["gate"], each["expectation"], each["observed"]) for each in failures(infoflow.warehouse)]


def test_every_announcement_has_an_outcome(dumps, infoflow):
    infoflow.configure("[gates]\nmin_announcement_coverage = 0\n[extract]\nmax_mb = 0.05\nmax_pages = 2")
    documents = {
        "text": pdf(PROFIT),
        "scanned": pdf(picture_of(PROFIT, SLIP), size=SLIP),
        "locked": pdf(PROFIT, password="secret"),
        "corrupt": b"%PDF-1.4 and no more",
        "missing": None,
        "heavy": pdf(PROFIT) + bytes(100_000),
        "long": pdf("a", "b", "c"),
    }
    for name, content in documents.items():
        dumps.announcement(name, "WOM", TUESDAY, pdf=content)
    dumps.announcement("plain", "WOM", TUESDAY, text="Trading halt")
    expected = {name: name for name in documents} | {"heavy": "too_large", "long": "too_large", "plain": "text"}
    assert extract(infoflow, dumps) == expected
    assert texts(infoflow) == {"text": PROFIT, "plain": "Trading halt"}
    assert "It has 0.1 MB, and extract.max_mb is 0.05." in infoflow.stored("announcements")["detail"]


def test_a_document_is_parsed_once_whatever_happens_around_it(dumps, infoflow, calls, tmp_path):
    dumps.announcement("1", "WOM", TUESDAY, pdf=pdf(PROFIT))
    extract(infoflow, dumps)
    dumps.announcement("2", "WOM", WEDNESDAY, pdf=pdf("A new day"))
    extract(infoflow, dumps)
    assert len(calls) == 2

    copy = Dumps(shutil.copytree(dumps.root, tmp_path / "copy"))
    listing = copy.root / "asx/2024/announcements.csv"
    listing.write_text(listing.read_text().replace(TUESDAY, NEXT_MONTH).replace("\n2,", "\n02,"))
    extract(infoflow, copy)
    assert len(calls) == 2
    assert texts(infoflow) == {"1": PROFIT, "02": "A new day"}

    (copy.root / "asx/2024/1.pdf").write_bytes(pdf("Corrected"))
    extract(infoflow, copy)
    assert len(calls) == 3
    assert texts(infoflow) == {"1": "Corrected", "02": "A new day"}


def test_a_document_that_came_late_and_then_vanished_keeps_its_text(dumps, infoflow):
    infoflow.configure("[gates]\nmin_announcement_coverage = 0")
    dumps.announcement("1", "WOM", TUESDAY, pdf=pdf(PROFIT))
    dumps.announcement("2", "WOM", TUESDAY)
    assert extract(infoflow, dumps)["2"] == "missing"
    late = dumps.root / "asx/2024/2.pdf"
    late.write_bytes(pdf("Late"))
    assert extract(infoflow, dumps)["2"] == "text"
    late.unlink()
    for engine in ("pdfium", "pypdf"):
        infoflow.configure(f'[extract]\nengine = "{engine}"')
        extract(infoflow, dumps)
        assert texts(infoflow) == {"1": PROFIT, "2": "Late"}


def test_a_document_that_is_deleted_before_it_is_read_is_missing_until_it_returns(dumps, infoflow):
    infoflow.configure("[gates]\nmin_announcement_coverage = 0")
    for id in "12":
        dumps.announcement(id, "WOM", TUESDAY, pdf=pdf(PROFIT))
    infoflow.run_stages(dumps, "load_asx")
    (dumps.root / "asx/2024/2.pdf").unlink()
    assert extract(infoflow, dumps) == {"1": "text", "2": "missing"}
    (dumps.root / "asx/2024/2.pdf").write_bytes(pdf(PROFIT))
    assert extract(infoflow, dumps) == {"1": "text", "2": "text"}


def test_an_unmounted_dump_stops_the_stage_and_is_not_remembered(dumps, infoflow, tmp_path):
    dumps.announcement("1", "WOM", TUESDAY, pdf=pdf(PROFIT))
    infoflow.run_stages(dumps, "load_asx", "merge")
    away = (dumps.root / "asx").rename(tmp_path / "away")
    with pytest.raises(InputError, match=r"1\.pdf.*mounted"):
        infoflow.run_stages(dumps, "extract")
    away.rename(dumps.root / "asx")
    assert extract(infoflow, dumps) == {"1": "text"}


def test_a_new_deadline_retries_only_the_documents_that_timed_out(dumps, infoflow, calls):
    dumps.announcement("quick", "WOM", TUESDAY, pdf=pdf(PROFIT))
    extract(infoflow, dumps)
    infoflow.configure("[gates]\nmin_announcement_coverage = 0\n[extract]\ndeadline_seconds = 0.001")
    dumps.announcement("slow", "WOM", TUESDAY, pdf=pdf(*[PROFIT * 20] * 200))
    assert extract(infoflow, dumps) == {"quick": "text", "slow": "timed_out"}
    infoflow.configure("")
    assert extract(infoflow, dumps) == {"quick": "text", "slow": "text"}
    assert len(calls) == 3


@pytest.mark.parametrize(
    ("crashes", "status", "engine"), [(1, "text", "pdfium"), (2, "text", "pypdf"), (3, "corrupt", "pypdf")]
)
def test_a_crash_is_tried_again_and_then_with_pypdf(dumps, infoflow, monkeypatch, crashes, status, engine):
    infoflow.configure("[gates]\nmin_announcement_coverage = 0")
    call, left = Child.call, [os.abort] * crashes
    monkeypatch.setattr(Child, "call", lambda child, *a, **k: call(child, *([left.pop()] if left else a), **k))
    dumps.announcement("1", "WOM", TUESDAY, pdf=pdf(PROFIT))
    extract(infoflow, dumps)
    assert infoflow.stored("announcements").select("text_status", "engine").rows() == [(status, engine)]


def test_pypdf_can_be_the_only_engine(dumps, infoflow):
    dumps.announcement("1", "WOM", TUESDAY, pdf=pdf(PROFIT))
    extract(infoflow, dumps)
    infoflow.configure('[extract]\nengine = "pypdf"')
    extract(infoflow, dumps)
    assert infoflow.stored("announcements")["engine"].to_list() == ["pypdf"]


def test_low_coverage_holds_the_year_back_and_mending_it_parses_only_what_changed(dumps, infoflow, calls):
    dumps.announcement("1", "WOM", TUESDAY, pdf=pdf(PROFIT))
    dumps.announcement("2", "WOM", TUESDAY, pdf=b"cut short")
    assert extract(infoflow, dumps) == {}
    assert failed(infoflow) == [("extract", "text_coverage", "0.5")]
    (dumps.root / "asx/2024/2.pdf").write_bytes(pdf("Whole"))
    assert extract(infoflow, dumps) == {"1": "text", "2": "text"}
    assert len(calls) == 3


def test_scans_count_against_coverage_only_if_ocr_will_not_read_them(dumps, infoflow):
    dumps.announcement("1", "WOM", TUESDAY, pdf=pdf(picture_of(PROFIT, SLIP), size=SLIP))
    assert extract(infoflow, dumps) == {"1": "scanned"}
    assert failed(infoflow) == []
    infoflow.configure("[ocr]\nenabled = false")
    extract(infoflow, dumps)
    assert failed(infoflow) == [("extract", "text_coverage", "0")]

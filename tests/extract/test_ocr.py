import io
import shutil
from dataclasses import replace

import pypdfium2
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from infoflow.extract.ocr.pages import read_page
from infoflow.extract.pool import Child
from infoflow.quality.gate import failures
from infoflow.stages import run_all
from tests.extract.pdfs import PROFIT, SLIP, garbled, pdf, picture, picture_of, scan_of
from tests.support import Dumps, Infoflow

AT = "2024-02-06T10:00:00+11:00"
STAGES = ("load_asx", "merge", "extract", "ocr", "extract")
DIVIDEND = "Directors declared a fully franked dividend of 9.5 cents, payable during March, while guidance stays."


def page(text):
    return picture_of(text, SLIP)


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize("angle", [0, 3, 88, 180, 274])
def test_a_page_is_read_in_order_whichever_way_it_was_fed(angle):
    text, confidence = read_page(scan_of([page(PROFIT).rotate(angle, expand=True, fillcolor=1)]), 0)
    assert flat(text) == PROFIT
    assert 0.9 < confidence <= 1


def test_a_column_of_small_print_is_read():
    file = io.BytesIO()
    canvas = Canvas(file, (200, 842))
    canvas.setFont("Helvetica", 4.8)
    for number in range(20):
        canvas.drawString(20, 800 - 5.5 * number, f"relevant interest in {number + 10} securities")
    canvas.save()
    text, _ = read_page(scan_of([picture(pypdfium2.PdfDocument(file.getvalue())[0])]), 0)
    assert text.splitlines() == [f"relevant interest in {number + 10} securities" for number in range(20)]


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    """A whole run, with the ids that had text each time that OCR began a task."""
    folder = tmp_path_factory.mktemp("scans")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    infoflow.configure("[ocr]\nmax_pages = 2\nworkers = 1")
    dumps.announcement("report", "ABC", AT, pdf=pdf(DIVIDEND, page("A photograph of the northern pit"), size=SLIP))
    dumps.announcement("reported", "WOM", AT, pdf=pdf(page(PROFIT), size=SLIP))
    dumps.announcement("garbled", "ABC", AT, pdf=garbled(DIVIDEND, SLIP))
    form = [page(f"This is sheet {number} of the form") for number in (1, 2, 3)]
    dumps.announcement("letter", "ABC", AT, pdf=pdf("A form is attached.", *form, size=SLIP))
    body = "Wombat Mining said net profit rose 45.3 pct to a record A$13.5 mln on higher zinc output."
    dumps.story("s1", "WOM", "2024-02-06T10:04:00+11:00", "Wombat posts record profit", body)
    seen = []

    def watch(message):
        if message.startswith("ocr"):
            seen.append({id for (id,) in infoflow.query("select announcement_id from announcements where has_text")})

    run_all(replace(infoflow.context(), dumps=dumps.root, report=watch))
    return dumps, infoflow, seen


def test_readable_documents_are_published_first_and_then_scans_that_have_stories(scans):
    assert scans[2] == [{"report", "letter"}, {"report", "letter", "reported"}]


def test_ocr_reads_a_stated_number_of_the_unreadable_pages_of_mostly_unreadable_documents(scans):
    _, infoflow, _ = scans
    rows = infoflow.query(
        "select announcement_id, engine, ocr_status, ocr_confidence > 0.9, pages_unread, text "
        "from announcements join announcement_texts using (announcement_id) where has_text order by all"
    )
    letter = "A form is attached. This is sheet 1 of the form This is sheet 2 of the form"
    assert [(*row[:-1], flat(row[-1])) for row in rows] == [
        ("garbled", "rapidocr", "read", True, 0, DIVIDEND),
        ("letter", "rapidocr", "read", True, 1, letter),
        ("report", "pdfium", None, None, 1, DIVIDEND),
        ("reported", "rapidocr", "read", True, 0, PROFIT),
    ]


def test_what_ocr_read_reaches_the_evidence_and_the_run_settles(scans):
    dumps, infoflow, _ = scans
    assert ("reported", "s1") in infoflow.query("select announcement_id, story_id from figure_matches")
    assert infoflow.query("select expectation from gate_results where is_latest and gate = 'ocr' and not success") == []
    assert "Nothing new" in infoflow.run(dumps).output


def test_no_page_is_read_twice_and_turning_ocr_off_keeps_its_text(scans, tmp_path, calls):
    dumps = Dumps(shutil.copytree(scans[0].root, tmp_path / "dumps"))
    infoflow = Infoflow(shutil.copytree(scans[1].warehouse.root, tmp_path / "warehouse"))
    infoflow.configure("[ocr]\nmax_pages = 3")
    infoflow.run_stages(dumps, *STAGES)
    assert calls == ["read_page"]
    infoflow.configure("[ocr]\nenabled = false")
    infoflow.run_stages(dumps, *STAGES)
    texts = dict(infoflow.stored("announcement_texts").rows())
    assert len(texts) == 4
    assert texts["letter"].endswith("sheet 3 of the form")


def test_an_interrupted_scan_goes_on_from_its_last_page(dumps, infoflow, monkeypatch, calls):
    dumps.announcement("1", "WOM", AT, pdf=scan_of([page("The first page of the notice"), page("The second page")]))
    call = Child.call

    def interrupted(child, function, *arguments, deadline):
        if function is read_page and arguments[1] == 1:
            raise KeyboardInterrupt
        return call(child, function, *arguments, deadline=deadline)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Child, "call", interrupted)
        infoflow.run_stages(dumps, *STAGES)
    infoflow.run_stages(dumps, *STAGES)
    assert calls.count("read_page") == 2
    assert flat(infoflow.stored("announcement_texts")["text"][0]) == "The first page of the notice The second page"


def test_coverage_blocks_once_ocr_has_failed_and_a_new_deadline_retries(dumps, infoflow):
    dumps.announcement("blank", "WOM", AT, pdf=scan_of([Image.new("1", (300, 200), 1)]))
    dumps.announcement("slow", "WOM", AT, pdf=scan_of([page(PROFIT)]))
    for deadline, statuses, coverage in (
        (0.02, {"slow": "failed"}, "0"),
        (60, {"slow": "read", "blank": "no_text"}, "0.5"),
    ):
        infoflow.configure(f"[ocr]\nworkers = 1\ndeadline_seconds = {deadline}")
        infoflow.run_stages(dumps, *STAGES)
        assert statuses.items() <= set(infoflow.stored("ocr_readings").select("announcement_id", "ocr_status").rows())
        assert [(each["expectation"], each["observed"]) for each in failures(infoflow.warehouse)] == [
            ("text_coverage", coverage)
        ]

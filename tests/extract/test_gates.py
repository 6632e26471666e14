"""Each expectation of the two suites passes on good rows, and fails on a planted fault."""

from datetime import UTC, datetime

import polars as pl
import pytest

from infoflow.quality import gate
from infoflow.stages import TABLES
from infoflow.warehouse.ledger import Ledger
from infoflow.warehouse.tasks import Job, Task

LISTED = {"announcement_id": "1", "released_at": datetime(2024, 2, 6, tzinfo=UTC), "file": "a.csv"}
READ = LISTED | {"text_status": "text"}
SCAN = {"announcement_id": "1", "sha256": "a"}
OCR = SCAN | {"ocr_status": "read", "text": "Profit rose", "pages_read": 1, "confidence": 0.99}
GOOD = {
    "extract": ({"listed": [LISTED]}, {"announcements": [READ], "announcement_texts": [LISTED | {"text": "Profit"}]}),
    "ocr": ({"scans": [SCAN], "pairs": [{"announcement_id": "1"}]}, {"ocr_readings": [OCR]}),
}


def without_text(status):
    return {"announcements": [READ | {"text_status": status}], "announcement_texts": []}


@pytest.mark.parametrize(
    ("suite", "planted", "expected"),
    [
        ("extract", {}, {}),
        ("extract", {"listed": [LISTED, LISTED | {"announcement_id": "2"}]}, {"row_accounting": "failed"}),
        ("extract", {"announcements": [READ, READ]}, {"row_accounting": "failed"}),
        ("extract", {"announcement_texts": []}, {"texts_match_outcomes": "failed"}),
        ("extract", without_text("timed_out"), {"text_coverage": "failed", "within_limits": "warned"}),
        ("extract", without_text("missing"), {"listings_have_documents": "warned"}),
        ("ocr", {}, {}),
        ("ocr", {"ocr_readings": []}, {"row_accounting": "failed", "all_scans_read": "warned"}),
        ("ocr", {"ocr_readings": [], "pairs": []}, {"all_scans_read": "warned"}),
        ("ocr", {"ocr_readings": [OCR | {"text": None}]}, {"texts_match_outcomes": "failed"}),
        ("ocr", {"ocr_readings": [SCAN | {"ocr_status": "no_text"}]}, {"scans_give_text": "warned"}),
        ("ocr", {"ocr_readings": [OCR | {"confidence": 0.6}]}, {"confidence": "warned"}),
    ],
)
def test_a_planted_fault_is_found(infoflow, suite, planted, expected):
    def files(tables):
        job = Job(Task("2024", "week", print), infoflow.warehouse)
        for name, rows in tables.items():
            job.write(TABLES[name], pl.DataFrame(planted.get(name, rows), schema=TABLES[name].columns))
        return job.files

    inputs, outputs = map(files, GOOD[suite])
    held_by = gate.judge(infoflow.context(), gate.Subject(suite, "2024", outputs, inputs, TABLES))
    results = Ledger(infoflow.warehouse).rows("select * from gate_results where outcome in ('failed', 'warned')")
    assert {each["expectation"]: each["outcome"] for each in results} == expected
    assert not any(each["observed"].startswith("error") for each in results)
    assert (held_by is not None) == ("failed" in expected.values())

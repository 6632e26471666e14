import io
import os
import tarfile
import zipfile
from pathlib import Path

import pytest

from infoflow.ingest.unpacked import clean_unpacked, unpacked_folder
from tests.ingest.reading import LOAD_LISTINGS, LOAD_NEWS, put, rows

FILES = {
    "2025/announcements.csv": b"id,tickers,released_at,file\n1,WOM,2025-07-03 09:30,docs\\1.txt\n",
    "2025/docs/1.txt": b"Profit rose.",
    "__MACOSX/2025/._announcements.csv": b"\0",
}


def packed(files, ending):
    data = io.BytesIO()
    if ending == "zip":
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    else:
        with tarfile.open(fileobj=data, mode="w:gz" if ending == "tar.gz" else "w") as archive:
            for name, content in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


@pytest.mark.parametrize("ending", ["zip", "tar", "tar.gz"])
def test_an_archive_loads_as_a_folder_does_and_no_member_leaves_it(dumps, infoflow, tmp_path, ending):
    put(dumps, f"asx/2025.{ending}", packed(FILES | {"../../../out.txt": b"x", f"{tmp_path}/out.txt": b"x"}, ending))
    infoflow.run_stages(dumps, *LOAD_LISTINGS)
    [(announcement, location)] = rows(infoflow, "listed_documents", "announcement_id", "location")
    assert (announcement, Path(location).read_text()) == ("1", "Profit rose.")
    assert rows(infoflow, "ignored_files", "reason") == [("its path leads outside the archive",)] * 2
    assert not list(tmp_path.rglob("out.txt"))


def test_news_loads_from_an_archive(dumps, infoflow):
    dumps.story("s", "WOM", "2025-07-03T10:00:00+10:00", "Profit up", file="july.csv")
    put(dumps, "rna/2025.zip", packed({"july.csv": (dumps.root / "july.csv").read_bytes()}, "zip"))
    infoflow.run_stages(dumps, *LOAD_NEWS)
    assert rows(infoflow, "stories", "title", "file") == [("Profit up", "rna/2025.zip/july.csv")]


@pytest.mark.parametrize(("ending", "kept_bytes"), [("zip", 200), ("tar", 1024), ("tar.gz", 150)])
def test_a_truncated_archive_stops_the_run_and_is_named(dumps, infoflow, ending, kept_bytes):
    put(dumps, f"asx/2025.{ending}", packed(FILES, ending)[:kept_bytes])
    assert f"Error: asx/2025.{ending}" in infoflow.run(dumps, status=2).output


def test_a_member_past_the_limit_is_refused_alone(dumps, infoflow):
    put(dumps, "asx/2025.zip", packed(FILES | {"2025/2.pdf": bytes(2**21)}, "zip"))
    infoflow.configure("limits.archive_gb = 0.001")
    infoflow.run_stages(dumps, *LOAD_LISTINGS)
    assert rows(infoflow, "listed_documents", "announcement_id") == [("1",)]
    [(file, reason)] = rows(infoflow, "ignored_files", "file", "reason")
    assert (file, "its limit of 1 MB" in reason) == ("asx/2025.zip/2025/2.pdf", True)


def test_an_archive_that_unpacks_past_the_limit_is_refused(dumps, infoflow):
    put(dumps, "asx/2025.zip", packed({f"{number}.pdf": bytes(2**19) for number in range(4)}, "zip"))
    infoflow.configure("limits.archive_gb = 0.001")
    assert "asx/2025.zip unpacks to more than its limit" in infoflow.run(dumps, status=2).output


def test_copies_of_superseded_documents_are_cleaned_up(dumps, infoflow):
    for text in (b"Profit fell.", b"Profit rose."):
        put(dumps, "asx/2025.zip", packed(FILES | {"2025/docs/1.txt": text}, "zip"))
        infoflow.run_stages(dumps, *LOAD_LISTINGS)
    copies = list(unpacked_folder(infoflow.warehouse).glob("*/*"))
    clean_unpacked(infoflow.warehouse)
    assert [path.exists() for path in copies] == [True, True]
    for path in copies:
        os.utime(path, (0, 0))
    clean_unpacked(infoflow.warehouse)
    assert [path.read_text() for path in copies if path.exists()] == ["Profit rose."]

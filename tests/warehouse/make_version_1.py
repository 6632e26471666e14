"""Makes `version_1.tar.xz`, the warehouse that every later release must open. Once released, it is never made again.

python -m tests.warehouse.make_version_1
"""

import shutil
import tarfile
import tempfile
from pathlib import Path

from infoflow.labels.log import LabelLog
from infoflow.warehouse.database import open_published
from infoflow.warehouse.manifest import FORMAT_VERSION
from tests.faults import PAGE_LABEL
from tests.support import Dumps, Infoflow
from tests.warehouse.corpus import write_year

ARCHIVE = Path(__file__).with_name("version_1.tar.xz")


def fill(folder):
    """Labels from a file and from the pages, a waiver, a reject, and scores by a model of each recipe."""
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    write_year(dumps, 2024)
    for number in range(4):
        dumps.announcement(f"lost-{number}", "WOM", "2024-03-11T12:00:00+11:00", "Appendix 3Y")
    dumps.announcement("timeless", "WOM", "2024, some day")
    infoflow.configure('[model]\nrecipe = "paper"')
    infoflow.run(dumps, status=1)
    infoflow("waive", "extract", "2024", "text_coverage", "--by", "Ada", "--reason", "Four notices were not sent")
    infoflow.run(dumps)
    LabelLog(infoflow.warehouse).append([PAGE_LABEL], "pages")
    infoflow.configure("")
    infoflow.run(dumps)
    assert infoflow.query("select count(distinct recipe) from model_history where scored_by = 'trained'") == [(2,)]
    (folder / "expected").mkdir()
    with open_published(infoflow.warehouse) as connection:
        for (name,) in connection.sql("show tables").fetchall():
            connection.table(name).write_parquet(str(folder / "expected" / f"{name}.parquet"))


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    assert FORMAT_VERSION == 1
    folder = Path(tempfile.gettempdir()) / "infoflow-version-1"  # the warehouse records this path
    folder.mkdir()
    try:
        fill(folder)
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            for name in ("dumps", "warehouse", "expected"):
                archive.add(folder / name, name, filter=anonymous)
    finally:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()

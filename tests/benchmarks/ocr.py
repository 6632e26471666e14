"""How much of a scan OCR recovers: `python -m tests.benchmarks.ocr DUMPS [--pages N] [--coverage N]`.

Real PDF pages are rasterised to 200 dpi black and white, read as the stage reads them, and compared with their own
text. Tesseract reads the same pictures if it is installed. `--coverage N` instead runs the whole pipeline on N of
the documents, 16% of them turned into scans.
"""

import argparse
import io
import os
import random
import re
import shutil
import subprocess
import tempfile
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import pypdfium2
from PIL import Image

from infoflow.extract.legibility import storable
from infoflow.extract.ocr import pages as ocr
from infoflow.extract.pages import pdfium_page
from tests.extract.pdfs import picture, scan_of
from tests.support import Dumps, Infoflow

UNITS = {"words": r"[^\W\d_]{2,}", "figures": r"\d+(?:[.,]\d+)*"}
SCANNED_SHARE = 0.16


def count(unit, text):
    return Counter(re.findall(UNITS[unit], unicodedata.normalize("NFKC", storable(text)).lower()))


def with_rapidocr(image):
    return ocr.read_page(scan_of([image]), 0)[0]


def with_tesseract(image):
    png = io.BytesIO()
    image.save(png, "PNG", dpi=(200, 200))
    command = ["tesseract", "stdin", "stdout", "--psm", "1"]  # with its own detection of orientation
    one_core = os.environ | {"OMP_THREAD_LIMIT": "1"}
    return subprocess.run(command, input=png.getvalue(), capture_output=True, env=one_core, check=True).stdout.decode()


def sample_pages(paths, chance):
    """One readable page of each document, from the first five, which are those that the stage reads."""
    for path in paths:
        with pypdfium2.PdfDocument(path) as pdf:
            page = pdf[chance.randrange(min(5, len(pdf)))]
            if (own := pdfium_page(page)).kind == "text":
                yield path, own.text, picture(page)


def measure_recovery(paths, pages, chance, is_alone):
    ocr.prepare()
    engines = {"rapidocr": with_rapidocr}
    if shutil.which("tesseract") and not is_alone:
        engines["tesseract"] = with_tesseract
    totals = defaultdict(Counter)
    for number, (_, truth, image) in zip(range(pages), sample_pages(paths, chance), strict=False):
        pictures = {"upright": image}
        if number % 3 == 0:
            angle = chance.choice([0, 90, 180, 270]) + chance.choice([-1, 1]) * chance.uniform(1, 4)
            pictures["turned and skewed"] = image.rotate(angle, expand=True, fillcolor=1)
        if number % 3 == 1:  # a standard fax has every other row
            rows = image.resize((image.width, image.height // 2), Image.Resampling.NEAREST)
            pictures["faxed"] = rows.resize(image.size, Image.Resampling.NEAREST)
        for kind, shown in pictures.items():
            for name, read in engines.items():
                started = sum(os.times()[:4])
                text, total = read(shown), totals[kind, name]
                total.update(pages=1, seconds=sum(os.times()[:4]) - started)
                for unit in UNITS:
                    wanted, found = count(unit, truth), count(unit, text)
                    total.update({unit: wanted.total(), f"{unit} found": (wanted & found).total()})
    for (kind, name), total in totals.items():
        shares = ", ".join(f"{total[f'{unit} found'] / total[unit]:.1%} of {total[unit]:,} {unit}" for unit in UNITS)
        print(f"{name}, {total['pages']} {kind} pages: {shares}; {total['seconds'] / total['pages']:.1f} CPU s a page")


def measure_coverage(paths, ocr_pages):
    with tempfile.TemporaryDirectory() as folder:
        dumps, infoflow = Dumps(Path(folder, "dumps")), Infoflow(Path(folder, "warehouse"))
        for number, path in enumerate(paths):
            content = path.read_bytes()
            if number < round(SCANNED_SHARE * len(paths)):
                content = scan_of([picture(page) for page in pypdfium2.PdfDocument(content)])
            dumps.announcement(str(number), "ABC", "2025-07-10T10:00:00+10:00", pdf=content)
        infoflow.configure(f"[ocr]\nmax_pages = {ocr_pages}")
        infoflow.run(dumps)
        query = "select count(*), count(ocr_status), avg(has_text::integer), avg(ocr_confidence) from announcements"
        print("{} documents, {} sent to OCR: coverage {:.1%}, mean confidence {:.3f}".format(*infoflow.query(query)[0]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", type=Path)
    parser.add_argument("--pages", type=int, default=36, help="pages to compare")
    parser.add_argument("--coverage", type=int, help="documents in the dump")
    parser.add_argument("--ocr-pages", type=int, default=5, help="ocr.max_pages, for --coverage")
    parser.add_argument("--alone", action="store_true", help="without Tesseract")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, paths = random.Random(options.seed), sorted(options.dumps.rglob("*.pdf"))
    chance.shuffle(paths)
    if options.coverage:
        measure_coverage(paths[: options.coverage], options.ocr_pages)
    else:
        measure_recovery(paths, options.pages, chance, options.alone)

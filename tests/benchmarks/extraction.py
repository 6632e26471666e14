"""The extract stage beside bare PDFium: `python -m tests.benchmarks.extraction DUMPS [--repeats N]`.

Both read the same PDFs on every usable core. Bare PDFium is a process pool that gets each page's text, largest file
first, and keeps nothing. The stage also hashes, judges and stores; its gate is timed apart.
`tests.benchmarks.workload` makes dumps of any size.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import pypdfium2


def bare(location):
    with pypdfium2.PdfDocument(location) as pdf:
        return len([page.get_textpage().get_text_range() for page in pdf])


@contextmanager
def timed(timings):
    started, cpu = time.perf_counter(), sum(os.times()[:4])
    yield
    timings.append((time.perf_counter() - started, sum(os.times()[:4]) - cpu))


def measure(folder, timings):
    # Here, so that the bare pool's children do not import infoflow.
    from infoflow import runner
    from infoflow.extract.pool import stop_children, usable_cores
    from infoflow.stages import STAGES, TABLES
    from tests.support import Dumps, Infoflow

    with tempfile.TemporaryDirectory() as warehouse:
        infoflow = Infoflow(warehouse)
        infoflow.run_stages(Dumps(folder), "load_asx", "merge")
        listed = infoflow.stored("listed_documents")["location"]
        locations = sorted((each for each in listed if each.lower().endswith(".pdf")), key=os.path.getsize)[::-1]
        with timed(timings["bare PDFium"]), multiprocessing.get_context("spawn").Pool(usable_cores()) as pool:
            pages = sum(pool.imap_unordered(bare, locations))
        context = infoflow.context()
        with timed(timings["the stage"]):
            for plan in runner.pending(context, STAGES["extract"]):
                for key, task in plan.tasks.items():
                    runner.build(context, key, task)
            stop_children()
        with timed(timings["its gate"]):
            runner.run_stage(context, STAGES["extract"], TABLES)
    return f"{len(locations):,} PDFs, {pages:,} pages, {usable_cores()} cores"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", type=Path)
    parser.add_argument("--repeats", type=int, default=2, help="the best is kept, so that a cold disk does not count")
    options, timings = parser.parse_args(), defaultdict(list)
    sizes = [measure(options.dumps.resolve(), timings) for _ in range(options.repeats)]
    print(sizes[0])
    best = {name: min(each) for name, each in timings.items()}
    for name, (wall, cpu) in best.items():
        print(f"{name}: {wall:.1f} s, {cpu:.1f} CPU s")
    wall, cpu = (theirs / ours for theirs, ours in zip(best["bare PDFium"], best["the stage"], strict=True))
    print(f"The stage runs at {wall:.0%} of bare PDFium's speed ({cpu:.0%} by CPU time).")

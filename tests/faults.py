"""Breaks real runs of the command, and checks what they leave. The fault tests and the kills benchmark share it.

Each run is a process of its own, forked from a server that has imported the libraries, which halves its cost.
Whatever is heavy is imported late, since the processes that a run spawns import the main module again.
"""

import multiprocessing
import os
import shutil
import signal
import time
from functools import cache
from pathlib import Path

import psutil

DEADLINE_SECONDS = 600
PAGE_LABEL = {"announcement_id": "202400", "story_id": "202400-other", "annotator": "Ada", "is_link": False}


@cache
def _forking():
    context = multiprocessing.get_context("forkserver")
    heavy = ["infoflow.cli.run", "infoflow.quality.validation", "infoflow.quality.data_docs", "sklearn.linear_model"]
    context.set_forkserver_preload([*heavy, "nltk.tokenize.punkt"])
    return context


def _main(arguments, log):
    from infoflow.cli import main

    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    main(arguments)


def wait_until(condition, what, seconds=DEADLINE_SECONDS):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.005)


class Run:
    def __init__(self, log, *arguments):
        self.log = log
        log.write_text("")
        self.process = _forking().Process(target=_main, args=([str(each) for each in arguments], str(log)))
        self.process.start()

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8", errors="replace")

    def has_reached(self, stage):
        return any(line.split(" ")[0] == stage for line in self.output.splitlines())

    def wait_for(self, stage):
        wait_until(lambda: self.has_reached(stage) or not self.process.is_alive(), f"the run reaches {stage}")
        assert self.has_reached(stage), self.output

    def kill(self):
        """The run's own process only, as the kernel does when memory runs out."""
        self.process.kill()

    def ctrl_c(self):
        """The whole group, as a terminal does."""
        os.killpg(self.process.pid, signal.SIGINT)

    def _children(self):
        found = []
        for process in psutil.process_iter(["status"]):
            try:
                if os.getsid(process.pid) == self.process.pid and process.info["status"] != psutil.STATUS_ZOMBIE:
                    found.append(process)
            except ProcessLookupError:
                continue
        return found

    def finish(self):
        """The exit status, once the process has ended and has left no child."""
        self.process.join(DEADLINE_SECONDS)
        assert not self.process.is_alive(), self.output
        wait_until(lambda: not self._children(), "no child process is left", 30)
        assert "Traceback" not in self.output, self.output
        return self.process.exitcode


def published_tables(warehouse):
    from infoflow.warehouse.database import open_published
    from tests.support import HISTORY_TABLES

    with open_published(warehouse) as connection:
        names = [name for (name,) in connection.sql("show tables").fetchall() if name not in HISTORY_TABLES]
        tables = {name: connection.sql(f"from {name} order by all").fetchall() for name in names}
        past = "select announcement_id, story_id, model_id, p_link, story_file, story_line from score_history"
        return tables | {"score_history": connection.sql(f"{past} group by all order by all").fetchall()}


class Scenario:
    """A published warehouse with a trained model and a label from the pages, and dumps that give every stage work."""

    def __init__(self, folder):
        from infoflow import demo
        from infoflow.labels.log import LabelLog
        from infoflow.warehouse.store import Warehouse
        from tests.support import Dumps
        from tests.warehouse.corpus import COMPANIES, write_year

        self.folder, self.dumps, self.runs = folder, Dumps(folder / "dumps"), 0
        self.warehouse = Warehouse(folder / "warehouse")
        write_year(self.dumps, 2024, COMPANIES[:8])
        LabelLog(self.warehouse).append([PAGE_LABEL], "pages")
        self.run_to_the_end()
        self.before = published_tables(self.warehouse)
        shutil.copytree(self.warehouse.root, folder / "before")

        write_year(self.dumps, 2023, COMPANIES[8:])
        sample = Path(demo.__file__).parent / "dumps"
        for source in ("asx", "rna"):  # real PDFs, so that there are child processes
            shutil.copytree(sample / source, self.dumps.root / source, dirs_exist_ok=True)
        self.run_to_the_end()
        self.after = published_tables(self.warehouse)
        assert self.after != self.before

    def reset(self):
        shutil.rmtree(self.warehouse.root)
        shutil.copytree(self.folder / "before", self.warehouse.root)

    def start(self, *options, warehouse=None):
        self.runs += 1
        root = (warehouse or self.warehouse).root
        return Run(self.folder / f"{self.runs}.log", "run", self.dumps.root, "--warehouse", root, *options)

    def run_to_the_end(self, warehouse=None):
        run = self.start(warehouse=warehouse)
        assert run.finish() == 0, run.output

    def check_recovery(self, warehouse=None):
        """Readers see a good state, and the next run ends as a clean one did without redoing a finished shard."""
        warehouse = warehouse or self.warehouse
        assert published_tables(warehouse) in (self.before, self.after)
        finished = {path.stem: path.stat().st_ino for path in (warehouse.root / "receipts").iterdir()}
        self.run_to_the_end(warehouse)
        self.check_result(warehouse)
        # A task that is built again writes a new receipt.
        used = finished.keys() & {result.key for result in warehouse.manifest().results()}
        assert [key for key in used if (warehouse.root / f"receipts/{key}.json").stat().st_ino != finished[key]] == []

    def check_result(self, warehouse=None, with_history=True):
        """Runs that overlap may publish on the way, which adds to the history."""
        tables = published_tables(warehouse or self.warehouse)
        if not with_history:
            tables["score_history"] = self.after["score_history"]
        assert [name for name in self.after if tables[name] != self.after[name]] == []
        assert any(PAGE_LABEL["annotator"] in row for row in tables["labels"])

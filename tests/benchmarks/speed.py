"""Times the whole pipeline on a seeded workload, with each stage's peak memory, beside the paper's recipe.

    python -m tests.benchmarks.speed PDF_FOLDER WORK_FOLDER --announcements 5000 \
        [--baseline PYTHON SCRIPT] [--airflow] [--commands]

WORK_FOLDER must not exist yet. Every command runs as a user's would, in a process of its own. OCR is off, since
`tests.benchmarks.ocr` times it. Memory is the resident size of the process and all its children, summed.
"""

import json
import multiprocessing
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil

from tests.benchmarks.workload import Workload
from tests.support import Infoflow

SAMPLE_SECONDS = 0.25
RECIPE_ANNOUNCEMENTS = 200  # the recipe as published would take half an hour on 5,000, so its time is scaled up
BARE_PDFIUM = """
import multiprocessing, pathlib, sys, pypdfium2
def read(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return sum(len(page.get_textpage().get_text_range()) for page in pdf)
with multiprocessing.get_context("fork").Pool() as pool:
    pool.map(read, sorted(pathlib.Path(sys.argv[1]).rglob("*.pdf")), chunksize=8)
"""


def report(name, value):
    click.echo(f"{name:<44}{value}")


def timed(*command):
    """When it started, how long it took, and its memory in MB over time."""
    started, memory = time.time(), []
    process = psutil.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        with suppress(psutil.TimeoutExpired):
            if process.wait(SAMPLE_SECONDS):
                raise click.ClickException(f"This failed: {' '.join(map(str, command))}")
            return started, time.time() - started, memory
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            memory.append((time.time(), sum(each.memory_info().rss for each in family) / 1e6))


def command_line(infoflow, *arguments):
    options = ["--warehouse", infoflow.warehouse.root, "--config", infoflow.config]
    return timed(sys.executable, "-m", "infoflow", *arguments, *options)


def first_run(infoflow, dumps):
    started, seconds, memory = command_line(infoflow, "run", dumps)
    spans = {}
    for stage, begun, took in infoflow.query("select stage, epoch(started_at), seconds from stage_runs order by 2"):
        peak = max((size for at, size in memory if begun <= at <= begun + took + SAMPLE_SECONDS), default=0)
        report(f"  {stage}", f"{took:8.1f} s {peak:8.0f} MB")
        spans[stage] = (took, begun + took - started)
    report("dumps to features", f"{spans['features'][1]:8.1f} s")
    report("whole run", f"{seconds:8.1f} s {max(size for _, size in memory):8.0f} MB")
    within_day = "count(*) filter (where abs(lag_seconds) <= 86400)"
    report("pairs, and those within 24 hours", infoflow.query(f"select count(*), {within_day} from pairs")[0])
    return {"features": spans["features"][1], "whole": seconds, "extract": spans["extract"][0]}


def baseline_seconds(baseline, dumps, *options):
    printed = subprocess.run([*baseline, dumps, *options], check=True, capture_output=True, text=True).stdout
    seconds = json.loads(printed.splitlines()[-1])["seconds"]
    seconds.pop("cross_validate")
    report(f"  baseline {' '.join(options)}", seconds)
    return sum(seconds.values())


def compare(ours, baseline, pdf_folder, work, announcements):
    bare = timed(sys.executable, "-c", BARE_PDFIUM, work / "dumps")[1]
    report("bare PDFium", f"{bare:8.1f} s; extraction runs at {bare / ours['extract']:.0%} of it")
    tuned = baseline_seconds(baseline, work / "dumps", "--tuned")
    ratios = f"{tuned / ours['features']:.2f} times to features, {tuned / ours['whole']:.2f} times the whole run"
    report("tuned script", f"{tuned:8.1f} s; {ratios}")
    Workload(pdf_folder, work / "small", 0).write(RECIPE_ANNOUNCEMENTS, 0)
    recipe = baseline_seconds(baseline, work / "small") * announcements / RECIPE_ANNOUNCEMENTS
    report("paper's recipe, scaled up", f"{recipe:8.1f} s; {recipe / ours['features']:.1f} times to features")


def time_commands(infoflow, work):
    [pair] = infoflow.query("select announcement_id, story_id from pair_scores order by p_link desc, 1, 2 limit 1")
    commands = [
        ["status"],
        ["query", "select count(*) from links"],
        ["explain", *pair],
        ["export", "links", work / "links.csv"],
        ["evaluate"],
        ["audit"],
    ]
    for arguments in commands:
        report(arguments[0], f"{command_line(infoflow, *arguments)[1]:8.1f} s")


@click.command(help=__doc__)
@click.argument("pdf_folder", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--announcements", default=5000)
@click.option("--labels", default=1000)
@click.option("--baseline", nargs=2, help="An interpreter with the baseline's libraries, and paper_recipe.py.")
@click.option("--airflow", is_flag=True, help="Also run the dumps through a real scheduler.")
@click.option("--commands", is_flag=True, help="Also time the commands that read the warehouse.")
def main(pdf_folder, work, announcements, labels, baseline, airflow, commands):
    work.mkdir(parents=True)
    dumps, infoflow = work / "dumps", Infoflow(work / "warehouse")
    infoflow.configure("ocr.enabled = false")
    report("workload", Workload(pdf_folder, dumps, 0).write(announcements, labels))
    report("cores", multiprocessing.cpu_count())
    os.sync()  # or the first stages would wait for the workload to reach the disk
    ours = first_run(infoflow, dumps)
    report("nothing new", f"{command_line(infoflow, 'run', dumps)[1]:8.1f} s")
    if baseline:
        compare(ours, baseline, pdf_folder, work, announcements)
    if airflow:
        from tests.benchmarks.airflow_run import airflow_seconds

        seconds = airflow_seconds(dumps, work / "by-airflow", infoflow.config)
        report("through Airflow", f"{seconds:8.1f} s; {seconds / ours['whole'] - 1:.0%} slower")
    Workload(pdf_folder, dumps, 0).add_day()
    report("one new day", f"{command_line(infoflow, 'run', dumps)[1]:8.1f} s")
    if commands:
        time_commands(infoflow, work)


if __name__ == "__main__":
    main()

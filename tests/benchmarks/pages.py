"""Times every web page on a large warehouse.

    python -m tests.benchmarks.pages WAREHOUSE [--pairs 1000000]

A folder that does not exist is first filled with that many pairs: the demo's documents go through the real
pipeline under one ticker, which gives 13 candidates for each announcement as in the paper, and the stored tables are
then repeated over a year and over many tickers, one of them ten times as busy. It writes labels, so give it a copy
of a warehouse that matters.
"""

import math
import re
import shutil
import statistics
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import urlencode

import click
import polars as pl

from infoflow.config import Config
from infoflow.context import Context
from infoflow.demo import DUMPS
from infoflow.stages import TABLES, publish_changes, run_all
from infoflow.warehouse.database import open_published
from infoflow.warehouse.manifest import Result
from infoflow.warehouse.store import Warehouse
from infoflow.warehouse.tasks import Job, Task
from infoflow.web.app import create_app
from tests.web.visitor import Visitor

FORTNIGHTS = 26
BUSY_COPIES = 10
REPEATS = 5
TARGET_MS = 200


def one_company(context):
    with tempfile.TemporaryDirectory() as folder:
        dumps = Path(shutil.copytree(DUMPS, Path(folder) / "dumps", ignore=shutil.ignore_patterns("labels")))
        tickers = "|".join(pl.read_csv(next(dumps.glob("prices/*.csv")))["ticker"].unique())
        shutil.rmtree(dumps / "prices")
        for path in dumps.rglob("*.csv"):
            path.write_bytes(re.sub(rf"\b({tickers})\b".encode(), b"DEMO", path.read_bytes()))
        run_all(Context(context.warehouse, context.config, dumps))


def repeated(frame, fortnight, copies):
    copy = pl.col("copy")
    ids = [name for name in ("announcement_id", "story_id", "document_id") if name in frame.columns]
    ticker = pl.format("T{}", pl.when(copy < BUSY_COPIES).then(0).otherwise(copy))
    return (
        pl.DataFrame({"copy": range(copies)})
        .join(frame, how="cross", maintain_order="left_right")
        .with_columns(
            pl.col(pl.Datetime("us", "UTC")) + timedelta(days=14 * fortnight),
            *(pl.format("{}-{}-{}", name, pl.lit(fortnight), copy).alias(name) for name in ids),
            **({"tickers": pl.concat_list(ticker)} if "tickers" in frame.columns else {}),
        )
    )


def fill(warehouse, pairs):
    context = Context(warehouse, Config())
    one_company(context)
    copies = math.ceil(pairs / FORTNIGHTS / sum(file.rows for file in warehouse.manifest().files("pairs")))
    with warehouse.changing_manifest() as manifest:
        for partition in (each for stage in manifest.stages.values() for each in stage.values()):
            for name, result in partition.results.items():
                weekly = [file for file in result.files if re.fullmatch(r"\d{4}-\d\d-\d\d", file.shard)]
                job = Job(Task("2025", name, print), warehouse)
                for file in weekly:
                    frame = warehouse.scan(TABLES[file.table], [file]).collect()
                    for fortnight in range(FORTNIGHTS):
                        week = date.fromisoformat(file.shard) + timedelta(days=14 * fortnight)
                        job.write(TABLES[file.table], repeated(frame, fortnight, copies), str(week))
                files = [file for file in result.files if file not in weekly] + job.files
                partition.results[name] = Result(key=result.key, files=files, facts=result.facts)
    publish_changes(Context(warehouse, Config()))


def addresses(warehouse):
    """About the busiest company."""
    with open_published(warehouse) as connection:
        ((pairs,),) = connection.sql("select count(*) from pairs").fetchall()
        ((ticker,),) = connection.sql("select mode(tickers[1]) from pairs").fetchall()
        query = """
            select announcement_id, story_id, timezone(zone, released_at)::date, story_title
            from links, settings where ? in tickers limit 1
        """
        announcement, story, day, title = connection.execute(query, [ticker]).fetchall()[0]
        ((judgement,),) = connection.sql("select max(validation_id) from gate_results").fetchall()
    click.echo(f"{pairs:,} pairs; the busiest ticker is {ticker}")
    word = max(title.split(), key=len)
    searches = [{}, {"label": "any"}, {"label": "any", "page": 100}, {"words": word}, {"ticker": ticker, "to": day}]
    return [
        *("/", "/early", "/rejects", "/companies/", f"/companies/{ticker}", "/dictionary", "/models/"),
        *("/gates/", f"/gates/{judgement}"),
        *(f"/search?{urlencode(each)}" for each in searches),
        f"/pair?{urlencode({'announcement': announcement, 'story': story})}",
        f"/announcement?{urlencode({'id': announcement})}",
        f"/story?{urlencode({'id': story})}",
        *("/annotate/", f"/annotate/screens/{ticker}:{day}", "/annotate/queue/", "/annotate/team/"),
        f"/search?{urlencode({'words': word, 'in': 'text', 'ticker': ticker})}",
        f"/search?{urlencode({'words': word, 'in': 'text'})}",
    ]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--pairs", default=1_000_000)
def main(folder, pairs):
    warehouse = Warehouse(folder)
    if not folder.exists():
        fill(warehouse, pairs)
    visitor = Visitor(create_app(Context(warehouse, Config())), "benchmark")
    wanted = addresses(warehouse)
    click.echo(f"{'first ms':>9}{'median ms':>10}{'CPU ms':>8}  page")
    for address in wanted:
        seconds, cpu = [], []
        for _ in range(1 + REPEATS):
            started = time.perf_counter(), time.process_time()
            visitor.get(address)
            seconds.append(time.perf_counter() - started[0])
            cpu.append(time.process_time() - started[1])
        first, median, work = (1000 * each for each in (seconds[0], *map(statistics.median, (seconds[1:], cpu[1:]))))
        click.echo(f"{first:9.0f}{median:10.0f}{work:8.0f}  {address}{'  over the target' * (median > TARGET_MS)}")


if __name__ == "__main__":
    main()

"""Loads the optional tables of a folder of dumps: labels, universe and prices."""

from collections.abc import Callable, Iterator
from functools import partial

import polars as pl

from infoflow.context import Context, Stage
from infoflow.ingest.dumps import DumpFile, is_settled, record_input, walk
from infoflow.ingest.small_table import flag, instant, read_table, without_rejects
from infoflow.ingest.tables import INPUT_FILES, LABEL_ROWS, PRICES, REJECTS, ROW_OUTCOMES, UNIVERSE
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import WHOLE, Job, Task

LABELS = ("link", "first", "back", "anly", "digest")


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    if context.dumps is None:
        return
    loaders: dict[str, Callable[[DumpFile, Job], None]] = {"labels": load_labels, "prices": load_prices}
    found = [
        (file, load)
        for folder, load in loaders.items()
        if (context.dumps / folder).is_dir()
        for file in walk(str(context.dumps / folder), f"{folder}/")
    ]
    if (path := context.dumps / "universe.csv").exists():
        found.append(
            (DumpFile(path.name, str(path), str(path.stat().st_ctime_ns), path.stat().st_ctime), load_universe)
        )
    for file, load in found:
        if file.name.endswith(".csv") and is_settled(context, file):
            yield Task(WHOLE, file.name, partial(load, file), settings={"stamp": file.stamp})


def _store(
    job: Job, file: DumpFile, source: str, table: Table, rows: pl.DataFrame, problems: dict[str, pl.Expr]
) -> None:
    record_input(job, file, source, None, len(rows))
    kept = without_rejects(job, rows, problems)
    job.write(table, kept)
    job.write(ROW_OUTCOMES, pl.DataFrame({"file": file.name, "outcome": "kept", "row_count": len(kept)}))


def load_labels(file: DumpFile, job: Job) -> None:
    required = ["announcement_id", "story_id", "annotator", "link"]
    rows = read_table(file, required, [*LABELS[1:], "judged_at", "screen", "purpose"]).with_columns(
        *(flag(name).alias(f"is_{name}") for name in LABELS),
        judged_at=instant("judged_at", "UTC"),
        purpose=pl.col("purpose").fill_null("sample"),
    )
    problems = {f"no {name}": pl.col(name).is_null() for name in required[:3]}
    problems |= {f"{name} is not 1, 0 or empty": pl.col(name).is_not_null() & flag(name).is_null() for name in LABELS}
    problems["first, back and anly imply link"] = ~pl.col("is_link") & pl.any_horizontal(
        "is_first", "is_back", "is_anly"
    )
    _store(job, file, "labels", LABEL_ROWS, rows, problems)


def load_universe(file: DumpFile, job: Job) -> None:
    rows = read_table(file, ["ticker"], ["from", "to"]).with_columns(
        pl.col("from", "to").str.to_date("%Y-%m-%d", strict=False).name.suffix("_date")
    )
    _store(job, file, "universe", UNIVERSE, rows, {"no ticker": pl.col("ticker").is_null()})


def load_prices(file: DumpFile, job: Job) -> None:
    rows = read_table(file, ["ticker", "date", "close"]).with_columns(
        pl.col("date").str.to_date("%Y-%m-%d", strict=False), pl.col("close").cast(pl.Float64, strict=False)
    )
    _store(
        job,
        file,
        "prices",
        PRICES,
        rows,
        {f"no usable {name}": pl.col(name).is_null() for name in ("ticker", "date", "close")},
    )


STAGE = Stage(
    "load_tables", 1, plan, (LABEL_ROWS, UNIVERSE, PRICES, INPUT_FILES, REJECTS, ROW_OUTCOMES), keeps_absent=True
)

"""Stores every event of the news dumps. Filtering waits for folding, since a ticker may come in a later file."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

import polars as pl

from infoflow.config import Config
from infoflow.context import Context, Stage
from infoflow.errors import InputError
from infoflow.ingest.archives import members
from infoflow.ingest.dumps import DumpFile, Kind, files_by_year
from infoflow.ingest.ignored import note_ignored, plan_ignored
from infoflow.ingest.mrn import read_mrn
from infoflow.ingest.rna import read_rna
from infoflow.ingest.rows import IS_USABLE, input_files, write_rows
from infoflow.ingest.source import MB, Source, opened
from infoflow.ingest.tables import EVENTS, IGNORED_FILES, INPUT_FILES, REJECTS
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tasks import Job, Task

BLOCK_BYTES = 24 * MB
# Real story keys start with their story's month. Two files can share a story only if they share one of these
# prefixes, which lets folding leave other years' files unread. Keys of any other form all count as one prefix.
KEY_PREFIXES = "key_prefixes"
_KEY_PREFIX = pl.col("story_id").str.head(6).unique().str.extract(r"^(?:19|20)\d\d[01]\d$", 0).fill_null("other")


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    settings = {"zone": context.config.exchange.news_zone.key, "limits": context.config.limits.model_dump()}
    for year, files in files_by_year(context, "rna").items():
        for file in files:
            if file.kind is not Kind.IGNORED:
                yield Task(year, file.name, partial(load, context, file), settings=settings | {"stamp": file.stamp})
        yield from plan_ignored(context, year, files, manifest.partition(STAGE.name, year))


def read_news(chunks: Iterator[bytes], name: str, config: Config) -> Iterator[pl.DataFrame]:
    first = next(chunks, b"")
    if not first:
        raise InputError(f"{name} is empty. Replace it, or take it out of the dumps.")
    read = read_rna if name.lower().endswith((".csv", ".csv.gz")) else read_mrn
    return (rows.with_columns(file=pl.lit(name)) for rows in read(chain([first], chunks), name, config))


def _ahead(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Unpacks and hashes the next chunk on another core while this one is parsed."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, chunks, b"")
        while chunk := coming.result():
            coming = pool.submit(next, chunks, b"")
            yield chunk


def _store(source: Source, config: Config, job: Job) -> None:
    year, rows_read, prefixes = job.task.partition, 0, set(job.facts.get(KEY_PREFIXES, ()))
    for rows in read_news(_ahead(source.chunks(BLOCK_BYTES, config.limits)), source.name, config):
        write_rows(job.write, EVENTS, rows.with_columns(year=int(year)))
        prefixes.update(rows.lazy().filter(IS_USABLE).select(_KEY_PREFIX).collect().to_series())
        rows_read += len(rows)
    job.write(INPUT_FILES, input_files([(source, rows_read)], "rna", year))
    job.facts[KEY_PREFIXES] = sorted(prefixes)


def load(context: Context, file: DumpFile, job: Job) -> None:
    if file.kind is Kind.NEWS:
        with opened(file) as source:
            _store(source, context.config, job)
        return
    ignored = []
    for member, inner in members(file, context.config):
        if inner is None:
            ignored.append(member)
        else:
            _store(inner, context.config, job)
    note_ignored(context, ignored, job)


STAGE = Stage("load_rna", 1, plan, (EVENTS, INPUT_FILES, REJECTS, IGNORED_FILES), keeps_absent=True)

"""After loading, work is sharded by week: small enough for memory, and a new day touches few shards.

A shard is named by its Monday in UTC. Its partition is the year of the dump that it came from.
"""

import math
from collections.abc import Iterable
from datetime import date, timedelta

from infoflow.warehouse.manifest import File

WEEK_SECONDS = 7 * 86_400


def week_of(column: str) -> str:
    """SQL for the shard of an instant."""
    return f"strftime(date_trunc('week', {column}), '%Y-%m-%d')"


def same_shard(files: Iterable[File], shard: File) -> list[File]:
    return [file for file in files if file.shard == shard.shard and file.partition == shard.partition]


def within(files: Iterable[File], shard: File, before_seconds: int, after_seconds: int) -> list[File]:
    """The files, of any year, that can hold an instant this near to one in `shard`."""
    monday = date.fromisoformat(shard.shard)
    first = str(monday - timedelta(weeks=math.ceil(before_seconds / WEEK_SECONDS)))
    last = str(monday + timedelta(weeks=math.ceil(after_seconds / WEEK_SECONDS)))
    return [file for file in files if first <= file.shard <= last]

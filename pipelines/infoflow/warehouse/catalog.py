"""The published tables: one SELECT a file in `sql/published/` and `sql/marts/`, described by its header.

    -- What one row is.
    --
    -- storage: view
    -- a_column: What it holds.

`storage: view` keeps a bulk table in Parquet. A query names a stage's table as `stored.NAME`, a table of the
ledger as `ledger.NAME`, and another published table by its bare name.

A query that names `added.NAME` makes a history. It sees only the files of that stage's table that the last publish
did not have, and its rows are appended to those of every earlier publish.
"""

import re
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from infoflow import resources

_FIELD = re.compile(r"^-- (\w+): (.*(?:\n--  +.*)*)", re.MULTILINE)


@dataclass(frozen=True)
class Published:
    name: str
    description: str
    columns: dict[str, str]
    is_view: bool
    query: str

    @property
    def history_of(self) -> str | None:
        found = re.search(r"\b(?:from|join)\s+added\.(\w+)", self.query)
        return found[1] if found else None


def _unwrapped(comment: str) -> str:
    return " ".join(word for word in comment.split() if word != "--")


def _read(path: Path) -> Published:
    header, query = path.read_text(encoding="utf-8").split("\n\n", 1)
    description, fields = header.split("\n--\n", 1)
    columns = {name: _unwrapped(text) for name, text in _FIELD.findall(fields)}
    is_view = columns.pop("storage", None) == "view"
    return Published(path.stem, _unwrapped(description), columns, is_view, query)


def catalog() -> list[Published]:
    """Each table after those that it reads."""
    paths = [path for folder in ("published", "marts") for path in sorted((resources.SQL / folder).glob("*.sql"))]
    tables = {path.stem: _read(path) for path in paths}
    needs = {
        name: sorted(set(re.findall(r"\b(?:from|join)\s+(\w+)\b(?!\.)", table.query)) & tables.keys() - {name})
        for name, table in tables.items()
    }
    return [tables[name] for name in TopologicalSorter(needs).static_order()]

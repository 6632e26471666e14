"""Recomputes every hash on record: of the pack, of the warehouse's own files, and of the dumps."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from infoflow.audit import hashes
from infoflow.audit.hashes import Hashes
from infoflow.errors import InputError
from infoflow.warehouse.database import open_published
from infoflow.warehouse.history import INDEX, Histories
from infoflow.warehouse.ledger import Ledger
from infoflow.warehouse.snapshot import Current, published_paths
from infoflow.warehouse.store import Warehouse, sha256_of


@dataclass(frozen=True)
class Checked:
    subject: str  # pack, warehouse or dumps
    files: int
    faults: list[tuple[str, str]]  # changed, missing or unreadable; and the file


def verify(warehouse: Warehouse, pack: Path, dumps: Sequence[Path]) -> Iterator[Checked]:
    """Someone who was sent only the pack can check it, and with `dumps` the inputs too."""
    has_warehouse = warehouse.database.exists() or bool(warehouse.manifest().stages)
    if not has_warehouse and not pack.exists():
        raise InputError(f"There is no pack in {pack} and no warehouse in {warehouse.root}.")
    if pack.exists():
        listed = hashes.read(pack / hashes.OF_PACK)
        yield _check("pack", pack, listed or {(hashes.OF_PACK, "")})
    inputs = hashes.read(pack / hashes.OF_INPUTS)
    if has_warehouse:
        with warehouse.lock("publish"):  # or the database could be newer than the record of it
            database = _check("warehouse", warehouse.root, _of_database(warehouse))
            stored = _stored(warehouse)
        others = _check("warehouse", warehouse.root, stored | hashes.read(pack / hashes.OF_MODELS))
        logs = ["ledger.sqlite", *["labels.sqlite"] * bool(warehouse.manifest().files("labels"))]
        lost = [("missing", str(warehouse.root / name)) for name in logs if not (warehouse.root / name).exists()]
        yield Checked("warehouse", database.files + others.files, database.faults + others.faults + lost)
        if database.files and not database.faults:
            with open_published(warehouse) as connection:
                inputs |= hashes.of_inputs(connection)
        dumps = dumps or _recorded_dumps(warehouse)
    if dumps:
        yield _check_inputs(dumps, inputs)


def _of_database(warehouse: Warehouse) -> Hashes:
    current = Current.read(warehouse)
    return {(warehouse.database.name, current.database_sha256) if current else ("published.json", "")}


def _stored(warehouse: Warehouse) -> Hashes:
    """These files are named by their hashes."""
    paths = warehouse.manifest().paths() | published_paths(warehouse) | Histories.read(warehouse).paths() - {INDEX}
    return {(path, Path(path).stem) for path in paths}


def _recorded_dumps(warehouse: Warehouse) -> list[Path]:
    query = "select dumps from runs where dumps is not null group by dumps order by max(started_at) desc"
    has_ledger = (warehouse.root / "ledger.sqlite").exists()
    return [Path(row["dumps"]) for row in Ledger(warehouse).rows(query)] if has_ledger else []


def _fault(path: Path, expected: str) -> str | None:
    try:
        return None if sha256_of(path) == expected else "changed"
    except (FileNotFoundError, NotADirectoryError):
        return "missing"
    except OSError:
        return "unreadable"


def _check(subject: str, root: Path, expected: Hashes) -> Checked:
    with ThreadPoolExecutor() as threads:
        found = threads.map(lambda each: (_fault(root / each[0], each[1]), str(root / each[0])), expected)
        return Checked(subject, len(expected), sorted({(fault, path) for fault, path in found if fault}))


def _check_inputs(folders: Sequence[Path], expected: Hashes) -> Checked:
    """A warehouse may be loaded from several folders. A file is looked for in each, from the one last used."""
    faults, unfound = [], expected
    for folder in folders:
        here = {each for each in unfound if (folder / each[0]).exists()}
        faults += _check("dumps", folder, here).faults
        unfound = unfound - here
    return Checked(
        "dumps", len(expected), faults + sorted({("missing", str(folders[0] / name)) for name, _ in unfound})
    )

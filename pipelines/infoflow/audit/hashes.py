"""Lists of hashes in the format of `sha256sum`, so that an auditor can check them without infoflow."""

from collections.abc import Iterable
from pathlib import Path

import duckdb

from infoflow.warehouse.store import sha256_of

OF_PACK = "SHA256SUMS"
OF_INPUTS = "hashes/dumps.sha256"
OF_MODELS = "hashes/warehouse.sha256"

Hashes = set[tuple[str, str]]  # a relative path, and its SHA-256


def of_files(root: Path, paths: Iterable[Path]) -> Hashes:
    return {(path.relative_to(root).as_posix(), sha256_of(path)) for path in paths if path.is_file()}


def of_inputs(connection: duckdb.DuckDBPyConnection) -> Hashes:
    """The loaded files, and the documents that their listings name."""
    documents = "select document, document_sha256 from announcements where document_sha256 is not null"
    return set(connection.sql(f"select file, sha256 from input_files union {documents}").fetchall())


def write(path: Path, hashes: Hashes) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes("".join(f"{sha256}  {name}\n" for name, sha256 in sorted(hashes)).encode())


def read(path: Path) -> Hashes:
    lines = path.read_text(encoding="utf-8-sig", errors="replace").split("\n") if path.exists() else []
    return {(name, sha256) for line in lines if line for sha256, _, name in [line.partition("  ")]}

import io
import tomllib
from datetime import UTC, datetime

from infoflow.config import Config
from infoflow.ingest.source import Source

LOAD_NEWS = ("load_tables", "load_rna", "fold")
LOAD_LISTINGS = ("load_tables", "load_asx", "merge")


def read(reader, content, name="asx/2025/announcements.csv", settings=""):
    data = content.encode() if isinstance(content, str) else content
    return reader(Source(name, io.BytesIO(data), len(data)), Config.model_validate(tomllib.loads(settings)))


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def put(dumps, name, content):
    path = dumps.root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def rows(infoflow, table, *columns):
    return sorted(infoflow.stored(table).select(columns).rows())

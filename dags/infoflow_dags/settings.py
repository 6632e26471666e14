"""The `[infoflow]` section of `airflow.cfg`, or `AIRFLOW__INFOFLOW__*` variables. Reading it needs no database."""

import pkgutil
import sys
from datetime import timedelta
from typing import Any

from airflow.sdk import conf


def _setting(name: str, default: Any = "") -> str:
    return str(conf.get("infoflow", name, fallback=default))


DUMPS = _setting("dumps")
WAREHOUSE = _setting("warehouse")
CONFIG = _setting("config")
PYTHON = _setting("python") or sys.executable
SCHEDULE = _setting("schedule", "*/15 * * * *") or None
SETTLE_SECONDS = float(_setting("settle_seconds", 120))
WORKERS = int(_setting("workers", 1))

TASK_DEFAULTS: dict[str, Any] = {
    "owner": "infoflow",
    "retries": int(_setting("retries", 2)),
    "retry_delay": timedelta(seconds=float(_setting("retry_seconds", 60))),
    "execution_timeout": timedelta(hours=float(_setting("timeout_hours", 12))),
} | {name: _setting(name) for name in ("pool", "queue") if _setting(name)}
if _setting("on_failure"):
    TASK_DEFAULTS["on_failure_callback"] = pkgutil.resolve_name(_setting("on_failure"))

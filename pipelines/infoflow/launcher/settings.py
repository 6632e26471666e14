"""The local Airflow's `airflow.cfg` and login."""

import base64
import configparser
import json
import secrets
from pathlib import Path
from typing import Any

from infoflow import resources
from infoflow.launcher.api import USER, Api
from infoflow.launcher.processes import LOOPBACK

Settings = dict[str, dict[str, Any]]  # by section and name
PASSWORDS = "passwords.json"


def _kept(path: Path, new: dict[str, str]) -> dict[str, str]:
    """Secrets are made once, so that the login and what Airflow encrypted outlast a restart."""
    if not path.exists():
        path.touch(0o600)
        path.write_text(json.dumps(new), encoding="utf-8")
    return json.loads(path.read_bytes())


def password(home: Path) -> str:
    return _kept(home / PASSWORDS, {USER: secrets.token_hex(10)})[USER]


def one_machine(home: Path, api: Api) -> Settings:
    keys = _kept(
        home / "keys.json",
        {"fernet": base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()}
        | {name: secrets.token_hex(64) for name in ("api", "jwt")},
    )
    return {
        "core": {
            "dags_folder": resources.DAGS,
            "load_examples": False,
            "dags_are_paused_at_creation": False,
            "executor": "LocalExecutor",
            "parallelism": 4,
            "hostname_callable": "socket.gethostname",
            "simple_auth_manager_passwords_file": home / PASSWORDS,
            "fernet_key": keys["fernet"],
            "dagbag_import_timeout": 240,
        },
        # Extraction keeps every core busy, so the waits are longer than Airflow's own.
        "database": {"sql_alchemy_conn": f"sqlite:///{home / 'airflow.db'}"},
        "workers": {"execution_api_timeout": 60},
        "api": {"host": LOOPBACK, "port": api.port, "base_url": api.address, "secret_key": keys["api"]},
        "api_auth": {"jwt_secret": keys["jwt"]},
        # The DAG files do not change, and parsing them every 30 s would take time from the pipeline.
        "dag_processor": {"parsing_processes": 1, "min_file_process_interval": 3600, "dag_file_processor_timeout": 300},
        "scheduler": {"task_instance_heartbeat_timeout": 90},
        "logging": {"colored_console_log": False, "namespace_levels": "http.access=WARNING"},
        "infoflow": {"schedule": "*/5 * * * *", "settle_seconds": 60, "retry_seconds": 15},
    }


def cluster(workers: int, database: str, broker: str) -> Settings:
    return {
        "core": {"executor": "CeleryExecutor", "parallelism": 4 * workers},
        "database": {"sql_alchemy_conn": database},
        # One task at a time, or a worker could take two batches while another has none.
        "celery": {"broker_url": broker, "worker_concurrency": 1, "sync_parallelism": 1, "operation_timeout": 60},
        "infoflow": {"workers": workers},
    }


def write(path: Path, *layers: Settings) -> None:
    """A later layer overrides an earlier one."""
    parser = configparser.ConfigParser()
    for layer in layers:
        for section, values in layer.items():
            parser.read_dict({section: {name: str(value).replace("%", "%%") for name, value in values.items()}})
    path.touch(0o600)
    with path.open("w", encoding="utf-8") as file:
        parser.write(file)

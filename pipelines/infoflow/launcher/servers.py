"""A private PostgreSQL and Redis for the local cluster: on loopback, with new passwords, and thrown away after it."""

import os
import pwd
import secrets
import shutil
import subprocess
from pathlib import Path
from typing import Any

from infoflow.errors import InputError
from infoflow.launcher.processes import LOOPBACK, Processes, free_port


def find_program(name: str) -> Path | None:
    """Debian keeps PostgreSQL's server off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    return Path(found) if found else None


def _program(name: str, package: str) -> Path:
    if path := find_program(name):
        return path
    raise InputError(f"A cluster needs {name}, which is not installed. On Debian or Ubuntu: apt install {package}")


def _write_private(path: Path, text: str) -> Path:
    """A password goes in a file, since anyone can read a command line."""
    path.touch(0o600)
    path.write_text(text, encoding="utf-8")
    return path


def start_postgres(processes: Processes, folder: Path) -> str:
    """Gives the database's URL. `folder` is empty, and one that any user can reach."""
    programs = _program("initdb", "postgresql").resolve().parent
    password, port, data = secrets.token_hex(24), free_port(), folder / "data"
    password_file = _write_private(folder / "password", password)
    options: dict[str, Any] = {"cwd": folder}
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root
        account = pwd.getpwnam("nobody")
        options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
        for path in (folder, password_file):
            os.chown(path, account.pw_uid, account.pw_gid)
    login = ["--username=airflow", "--auth=scram-sha-256", f"--pwfile={password_file}"]
    processes.run("initdb", [programs / "initdb", data, *login, "--encoding=UTF8", "--no-locale", "-N"], **options)
    address = ["-h", LOOPBACK, "-p", str(port)]
    processes.start("postgres", [programs / "postgres", "-D", data, *address, "-k", "", "-N", "300"], **options)
    ask = [programs / "pg_isready", "--quiet", "--username=airflow", "--dbname=postgres", *address]
    processes.wait_until(lambda: subprocess.call(ask) == 0, "PostgreSQL")  # type: ignore[arg-type]
    return f"postgresql+psycopg://airflow:{password}@{LOOPBACK}:{port}/postgres"


def start_redis(processes: Processes, folder: Path) -> str:
    """Gives the broker's URL."""
    password, port = secrets.token_hex(24), free_port()
    settings = _write_private(folder / "redis.conf", f'bind {LOOPBACK}\nport {port}\nrequirepass {password}\nsave ""\n')
    processes.start("redis", [_program("redis-server", "redis-server"), settings], cwd=folder)
    return f"redis://:{password}@{LOOPBACK}:{port}/0"

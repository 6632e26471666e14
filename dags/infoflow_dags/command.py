"""Runs `infoflow stage` in a process of its own: inside a task, Polars can neither fork nor spawn."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path
from typing import Any

from airflow.sdk import get_current_context
from airflow.sdk.exceptions import AirflowFailException

from infoflow_dags import settings

LINES_QUOTED = 60
VERDICT = "verdict"  # the XCom of a gate that came to one, good or bad


def _run_options() -> list[str]:
    for name, path in {"dumps": settings.DUMPS, "warehouse": settings.WAREHOUSE}.items():
        if not Path(path).is_absolute():
            raise AirflowFailException(f"Set [infoflow] {name}, or AIRFLOW__INFOFLOW__{name.upper()}, to a full path.")
    context = get_current_context()
    run = context["dag_run"]
    # Airflow's own id can hold characters that do not suit a file's name.
    digest = hashlib.sha256(run.run_id.encode()).hexdigest()[:6]
    options = {
        "dumps": settings.DUMPS,
        "warehouse": settings.WAREHOUSE,
        "config": settings.CONFIG,
        "settle-seconds": settings.SETTLE_SECONDS,
        "year": context["params"].get("year"),
        "run-id": f"{run.start_date:%Y%m%dT%H%M%S}-{run.dag_id}-{digest}",
    }
    return [f"--{name}={value}" for name, value in options.items() if value]


def _environment() -> dict[str, str]:
    """Without Airflow's secrets, nor its libraries if infoflow has an environment of its own."""
    foreign = ("PYTHONPATH", "PYTHONHOME") if sys.executable != settings.PYTHON else ()
    return {name: value for name, value in os.environ.items() if not name.startswith(("AIRFLOW", *foreign))}


def infoflow(*arguments: str) -> dict[str, Any]:
    """The command's answer. Its progress goes to the task's log."""
    command = [settings.PYTHON, "-P", "-m", "infoflow", "stage", *arguments, *_run_options()]
    print(shlex.join(command))
    said: deque[str] = deque(maxlen=LINES_QUOTED)
    with (
        tempfile.TemporaryFile("w+") as output,
        subprocess.Popen(command, stdout=output, stderr=subprocess.PIPE, errors="replace", env=_environment()) as child,
    ):
        try:
            for line in child.stderr or ():
                print(line, end="", flush=True)
                said.append(line)
            child.wait()
        finally:
            child.kill()  # the task timed out
        output.seek(0)
        answers = [json.loads(line) for line in output if line.startswith('{"')]
    # Python exits with 1 when it crashes too, so only the answer tells that a gate failed.
    if answers and "held_back" in answers[-1]:
        get_current_context()["ti"].xcom_push(VERDICT, answers[-1])
        if years := answers[-1]["held_back"]:
            raise AirflowFailException(f"The gate holds back {', '.join(years)}.\n{''.join(said)}")
    if child.returncode:
        raise RuntimeError(f"infoflow ended with status {child.returncode}.\n{''.join(said)}")
    return answers[-1]

"""Starts servers as children, each with a log, and leaves none of their processes behind."""

import ctypes
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from infoflow.errors import InputError

LOOPBACK = "127.0.0.1"
START_SECONDS = 600
STOP_SECONDS = 10
LINES_QUOTED = 15
_PR_SET_PDEATHSIG = 1
# Linux can tell a child to stop when its parent is killed outright.
_END_WITH_PARENT = (
    partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGTERM)) if sys.platform == "linux" else None
)


def free_port(wanted: int = 0) -> int:
    try:
        with socket.create_server((LOOPBACK, wanted)) as probe:
            return probe.getsockname()[1]
    except OSError as error:
        raise InputError(f"Port {wanted} cannot be used ({error.strerror}). Choose another with --port.") from None


class Processes:
    def __init__(self, logs: Path, environment: dict[str, str]) -> None:
        self.logs = logs
        self.environment = environment
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, command: Sequence[str | Path], **options: Any) -> None:
        self.logs.mkdir(parents=True, exist_ok=True)
        with (self.logs / f"{name}.log").open("wb") as log:
            # A session of its own keeps Ctrl-C from the child, so that the servers stop in order.
            self.running[name] = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self.environment,
                start_new_session=True,
                preexec_fn=_END_WITH_PARENT,
                **options,
            )

    def run(self, name: str, command: Sequence[str | Path], **options: Any) -> None:
        self.start(name, command, **options)
        if self.running[name].wait():
            raise self._ended(name)
        del self.running[name]

    def _ended(self, name: str) -> InputError:
        log = self.logs / f"{name}.log"
        last_lines = "\n".join(log.read_text(errors="replace").splitlines()[-LINES_QUOTED:])
        return InputError(f"{name} ended with status {self.running[name].returncode}. From {log}:\n{last_lines}")

    def check(self, dispensable: Sequence[str] = ()) -> None:
        """Raises if a server has ended, but for the dispensable ones while one of them is left."""
        ended = [name for name, process in self.running.items() if process.poll() is not None]
        for name in ended:
            if name not in dispensable or set(dispensable) <= set(ended):
                raise self._ended(name)

    def wait_until(self, ready: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            self.check()
            if time.monotonic() > deadline:
                raise InputError(f"{what} was not ready after {START_SECONDS} s. The logs are in {self.logs}.")
            time.sleep(0.5)

    def stop(self) -> None:
        """The last started stops first, so that tasks can still report that they were stopped."""
        while self.running:
            _, process = self.running.popitem()
            if process.poll() is None:
                _stop_family(psutil.Process(process.pid))
            process.wait()


def _stop_family(parent: psutil.Process) -> None:
    family = [parent, *parent.children(recursive=True)]
    for stop in (psutil.Process.terminate, psutil.Process.kill):
        for member in family:
            with suppress(psutil.NoSuchProcess):
                stop(member)
        _, family = psutil.wait_procs(family, STOP_SECONDS)

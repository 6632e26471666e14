"""Runs calls in replaceable child processes, so that a hang or a crash costs one call only.

Children are kept from one shard to the next. They are new interpreters, since a fork after Polars deadlocks.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from typing import Any, TypeVar

from infoflow.errors import InputError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

START_SECONDS = 300
# The children are the parallelism, and onnxruntime reports to its maker unless told not to.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"}


class TimedOut(Exception):
    pass


class Crashed(Exception):
    """The child died, or the call raised."""


class Child:
    """`prepare` loads what the calls need, outside their deadlines."""

    def __init__(self, prepare: Callable[[], None]) -> None:
        self.prepare = prepare
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()
        self._is_retired = False

    def call(self, function: Callable[..., Answer], *arguments: Any, deadline: float) -> Answer:
        if self._process is None or self._process.poll() is not None:
            self._start()
        return self._exchange(function, arguments, deadline)

    def retire(self) -> None:
        """Also from another thread than the one that is waiting for a call."""
        with self._starting:
            self._is_retired = True
            self._stop()

    def _start(self) -> None:
        with self._starting:
            self._raise_if_retired()
            self._stop()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "infoflow.extract.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # Ctrl-C is the parent's to handle
            )
        try:
            self._exchange(self.prepare, (), START_SECONDS)
        except (TimedOut, Crashed) as error:
            raise InputError(f"A process to read documents did not start ({error}). Check the installation.") from None

    def _stop(self) -> None:
        if process := self._process:
            process.kill()
            with suppress(BrokenPipeError), process:  # closes its pipes and waits
                pass

    def _raise_if_retired(self) -> None:
        if self._is_retired:
            raise InterruptedError("Reading was stopped.")

    def _exchange(self, function: Callable[..., Any], arguments: tuple[Any, ...], deadline: float) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        timer = threading.Timer(deadline, process.kill)
        started = time.monotonic()
        timer.start()
        try:
            pickle.dump((function, arguments, deadline), process.stdin)
            process.stdin.flush()
            answer, error = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._stop()
            self._raise_if_retired()
            if time.monotonic() - started >= deadline:
                raise TimedOut(f"no answer in {deadline:g} s") from None
            raise Crashed(f"the process ended with status {process.returncode}") from None
        finally:
            timer.cancel()
        if error:
            raise Crashed(error)
        return answer


_kept: list[Child] = []
_in_use = threading.Lock()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@atexit.register
def stop_children() -> None:
    while _kept:
        _kept.pop().retire()


def map_in_children(
    work: Callable[[Child, Item], Answer], items: Sequence[Item], prepare: Callable[[], None], workers: int | None
) -> list[Answer]:
    """Calls `work` for each item, from the first on, in threads that have a child each. A child starts if called."""
    count = workers or usable_cores()
    with _in_use:
        if len(_kept) != count or _kept[0].prepare != prepare:
            stop_children()
            _kept.extend(Child(prepare) for _ in range(count))
        answers: dict[int, Answer] = {}
        waiting = deque(enumerate(items))

        def drain(child: Child) -> None:
            while True:
                try:
                    number, item = waiting.popleft()
                except IndexError:
                    return
                answers[number] = work(child, item)

        with ThreadPoolExecutor(count) as threads:
            try:
                for drained in as_completed([threads.submit(drain, child) for child in _kept]):
                    drained.result()
            except BaseException:
                waiting.clear()
                stop_children()
                raise
        return [answers[number] for number in range(len(items))]

"""Runs calls in replaceable child processes, so that a hang or a crash costs one call only."""

import faulthandler
import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any


@dataclass(frozen=True)
class Lost:
    """Stands for the result of a call whose child hung or died."""

    timed_out: bool


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        while True:
            function, arguments, deadline = pipe.recv()
            # Ends a hung child even if its parent was killed.
            faulthandler.dump_traceback_later(deadline + 5, exit=True)
            result = function(*arguments)
            faulthandler.cancel_dump_traceback_later()
            pipe.send(result)
    except (EOFError, BrokenPipeError):
        return


class _Child:
    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        spawning = multiprocessing.get_context("spawn")  # a fork after Polars has started deadlocks
        self.pipe, theirs = spawning.Pipe()
        self.process = spawning.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...], deadline: float) -> Any:
        if not self.process.is_alive():
            self.start()
        try:
            self.pipe.send((function, arguments, deadline))
            if self.pipe.poll(deadline):
                return self.pipe.recv()
            lost = Lost(timed_out=True)
        except (EOFError, ConnectionError):
            lost = Lost(timed_out=False)
        self.stop()
        return lost


def map_with_deadline(
    function: Callable[..., Any], calls: Sequence[tuple[Any, ...]], deadline: float, workers: int | None
) -> list[Any]:
    children = [_Child() for _ in range(min(workers or os.cpu_count() or 1, len(calls)))]
    idle: SimpleQueue[_Child] = SimpleQueue()
    for child in children:
        idle.put(child)

    def call(arguments: tuple[Any, ...]) -> Any:
        child = idle.get()
        try:
            return child.call(function, arguments, deadline)
        finally:
            idle.put(child)

    threads = ThreadPoolExecutor(len(children) or 1)
    try:
        return list(threads.map(call, calls))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for child in children:
            child.stop()

"""The child process of `pool.py`. It answers pickled calls until its input closes, which a parent's death does too."""

import faulthandler
import os
import pickle
import sys
import threading
from queue import SimpleQueue
from typing import Any

MEMORY_LIMIT_BYTES = 3 * 2**30
GRACE_SECONDS = 5


def _listen(calls: SimpleQueue[Any]) -> None:
    """In a thread of its own, so that the end of the input is seen in the middle of a call."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def serve() -> None:
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints is not an answer
    calls: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    while True:
        function, arguments, deadline = calls.get()
        # The parent keeps the deadline. This ends an orphan that hangs while it holds the interpreter's lock.
        faulthandler.dump_traceback_later(deadline + GRACE_SECONDS, exit=True)
        try:
            answer: tuple[Any, str | None] = function(*arguments), None
        except Exception as error:
            answer = None, f"{type(error).__name__}: {error}"
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    serve()

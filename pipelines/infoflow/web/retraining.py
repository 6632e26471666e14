"""Runs the pipeline on the labels in the log, in a process of its own so that the pages stay quick."""

import subprocess
import sys
import threading
from pathlib import Path

from infoflow.config import Config
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.warehouse.store import Warehouse


class Retraining:
    def __init__(self) -> None:
        self.problem: str | None = None
        self._running = threading.Lock()

    @property
    def is_running(self) -> bool:
        return self._running.locked()

    def start(self, warehouse: Warehouse, config: Config) -> None:
        if self._running.acquire(blocking=False):
            self.problem = None
            threading.Thread(target=self._wait, args=(warehouse, config), daemon=True).start()

    def _wait(self, warehouse: Warehouse, config: Config) -> None:
        try:
            command = [sys.executable, "-m", __name__, str(warehouse.root)]
            ended = subprocess.run(command, input=config.model_dump_json(), capture_output=True, text=True, check=False)
            if ended.returncode:
                self.problem = (ended.stderr.strip().splitlines() or ["It was stopped."])[-1]
        finally:
            self._running.release()


if __name__ == "__main__":
    from infoflow.stages import run_all

    try:
        run_all(Context(Warehouse(Path(sys.argv[1])), Config.model_validate_json(sys.stdin.read())))
    except (InputError, OSError) as error:
        sys.exit(str(error))

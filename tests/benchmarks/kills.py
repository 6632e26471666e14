"""Kills runs with SIGKILL at seeded moments in every stage, and checks what is left and what the next run makes.

python -m tests.benchmarks.kills [--kills 50] [--seed 1]
"""

import argparse
import itertools
import random
import signal
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.faults import Scenario, wait_until


def stage_seconds(scenario):
    """How long each stage that has work takes, with its gate, in a run that is left alone."""
    from infoflow.stages import STAGES

    scenario.reset()
    run, names, starts = scenario.start(), [*STAGES, "publish"], {}

    def note_starts():
        for line in run.output.splitlines():
            if (name := line.split(" ")[0]) in names:
                starts.setdefault(name, time.monotonic())
        return not run.process.is_alive()

    wait_until(note_starts, "the run ends")
    ends = [*list(starts.values())[1:], time.monotonic()]
    assert run.finish() == 0, run.output
    return {name: end - start for (name, start), end in zip(starts.items(), ends, strict=True)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, landed, started = random.Random(options.seed), Counter(), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        scenario = Scenario(Path(folder))
        seconds = stage_seconds(scenario)
        for stage in itertools.cycle(seconds):
            if landed.total() == options.kills:
                break
            scenario.reset()
            run, share = scenario.start(), chance.random()
            run.wait_for(stage)
            time.sleep(share * seconds[stage])
            run.kill()
            if run.finish() != -signal.SIGKILL:  # it had just ended
                continue
            reached = [name for name in seconds if run.has_reached(name)][-1]
            landed[reached] += 1
            print(f"kill {landed.total()}: aimed {share:.0%} into {stage}, landed in {reached}", flush=True)
            scenario.check_recovery()
    print("Kills by stage:", ", ".join(f"{name} {landed[name]}" for name in seconds))
    print(f"All {options.kills} recovered to the tables of a clean run, in {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    main()

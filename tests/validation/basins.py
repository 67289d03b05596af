"""The long form of the test in basins.c."""

import os
import subprocess

from suite import Result, Suite


def run_basins(suite: Suite, count: int) -> None:
    report = suite.work / "basins.txt"
    asked = {"SHOAL_BASINS": str(count), "SHOAL_BASINS_REPORT": str(report)}
    done = subprocess.run([suite.build / "tests" / "validation" / "basins"], env=os.environ | asked,
                          capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    energy, volume, level, speed = (float(word) for word in report.read_text().split())
    name = f"{count} random basins"
    suite.add(Result(name, "greatest gain of energy", energy, None, 0.01))
    suite.add(Result(name, "greatest error in volume", volume, None, 1e-4))
    suite.add(Result(name, "highest level, over its bound", level, None, 1))
    suite.add(Result(name, "highest speed, over its bound", speed, None, 1))


def random_basins(suite: Suite) -> None:
    run_basins(suite, 1200)


def fewer_random_basins(suite: Suite) -> None:
    run_basins(suite, 200)

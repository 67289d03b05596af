"""Hazard curves against a closed form, and their stated sampling error against their scatter.

A hump of height A parts into two waves of A / 2. ln A is C (m - 8), plus a normal scatter, and the magnitude m follows
a truncated Gutenberg-Richter law. Each member draws each hump's height anew, so each station is a study of its own."""

import math
import shutil
import subprocess
from pathlib import Path

import numpy as np
from suite import LINE, MODEL, Array, Result, Run, Suite

LEAST, GREATEST, BETA, RATE, C = 7.0, 9.0, np.log(10), 0.1, np.log(10) / 2
HUMPS, SPACING, WIDTH, MEMBERS = 200, 200e3, 20e3, 120


def normal(x: Array) -> Array:
    return np.array([math.erfc(-one / math.sqrt(2)) / 2 for one in x])


def survival(magnitude: Array) -> Array:
    tail = np.exp(-BETA * (GREATEST - LEAST))
    return np.array((np.exp(-BETA * (magnitude - LEAST)) - tail) / (1 - tail))


def closed_form(level: Array, scatter: float) -> Array:
    needed, s = 8 + np.log(2 * level) / C, max(scatter, 1e-9) / C
    low, high, tail = (LEAST - needed) / s, (GREATEST - needed) / s, np.exp(-BETA * (GREATEST - LEAST))
    between = np.exp(BETA * (LEAST - needed) + (BETA * s) ** 2 / 2) * (normal(high + BETA * s) - normal(low + BETA * s))
    return np.array(RATE * (normal(low) - tail * normal(high) + between) / (1 - tail))


def choose(heights: Array, first: int = 0) -> str:
    """A formula that is the height of the hump at x."""
    half = len(heights) // 2
    if not half:
        return f"{heights[0]:.4g}"
    middle = first + half
    return f"(x<{middle * SPACING / 1e5:g}e5?{choose(heights[:half], first)}:{choose(heights[half:], middle)})"


def draw_members(strata: int, scatter: float) -> str:
    random = np.random.default_rng(strata)
    edges, tail = survival(np.linspace(LEAST, GREATEST, strata + 1)), np.exp(-BETA * (GREATEST - LEAST))
    hump = f"exp(-((x-{SPACING:g}*(rint(x/{SPACING:g}-0.5)+0.5))/{WIDTH:g})^2)"
    rows = "name,rate,stratum,formula.eta\n"
    for member in range(MEMBERS):
        stratum = member % strata
        survivals = random.uniform(edges[stratum + 1], edges[stratum], HUMPS)
        magnitudes = LEAST - np.log(tail + (1 - tail) * survivals) / BETA
        heights = np.exp(C * (magnitudes - 8) + scatter * random.standard_normal(HUMPS))
        rate = RATE * (edges[stratum] - edges[stratum + 1]) * strata / MEMBERS
        rows += f"m{member},{rate:.12g},bin{stratum},{choose(heights)}*{hump}\n"
    return rows


def run_study(suite: Suite, members: str, levels: Array) -> Run:
    case = shutil.copyfile(Path(__file__).parent / "cases/hazard.cfg", suite.work / "case.cfg")
    places = "".join(f"s{k},{(k + 0.5) * SPACING + 35e3}\n" for k in range(HUMPS))
    (suite.work / "hazard_stations.csv").write_text("name,x\n" + places)
    (suite.work / "known_rates.csv").write_text(members)
    shutil.rmtree(suite.work / "study", ignore_errors=True)
    subprocess.run([suite.build / "shoal", "ensemble", case, "--members", "known_rates.csv", "--out", "study",
                    f"--set=ensemble.levels={levels.tolist()}"], cwd=suite.work, stdout=subprocess.DEVNULL, check=True)
    return Run(suite.work / "study")


def curves(suite: Suite) -> None:
    designs = (("plain draws", 1, 0.3, 0.9), ("8 strata", 8, 0.3, 2.0), ("8 strata, no scatter", 8, 0, 1.45))
    for panel, (name, strata, scatter, highest) in zip(suite.panels(3, 3, 2.8), designs):
        levels = np.round(np.geomspace(0.18, highest, 20), 4)
        study = run_study(suite, draw_members(strata, scatter), levels)
        asked = np.isin(study.read("curve_level", "ensemble.nc"), levels)
        rate, error, lower, upper = (study.read(f"curve_{column}", "ensemble.nc")[asked].reshape(HUMPS, -1)
                                     for column in ("rate", "standard_error", "lower", "upper"))
        exact, benchmark = closed_form(levels, scatter), f"Hazard curves: {name}"
        deviations = (rate - exact) / np.sqrt(np.mean(error ** 2, axis=0))
        suite.add(Result(benchmark, "greatest error of the mean of 200 curves, in one curve's standard errors",
                         float(np.abs(deviations.mean(axis=0)).max()), None, 0.25, in_percent=False))
        suite.add(Result(benchmark, "root mean square of the errors, in stated standard errors",
                         float(np.sqrt(np.mean(deviations ** 2))), 1, 0.1))
        suite.add(Result(benchmark, "share of the 95% intervals that hold the closed form",
                         float(np.mean((lower <= exact) & (exact <= upper))), 0.95, 0.03))
        panel.fill_between(levels, lower[0], upper[0], color=MODEL["color"], alpha=0.18, linewidth=0)
        panel.semilogy(levels, np.where(rate[0] > 0, rate[0], np.nan), **MODEL)
        panel.semilogy(levels, exact, **{**LINE, "label": "closed form"})
        panel.set(title=name, xlabel="level (m)", ylabel="rate (a year)", ylim=(exact[-1] / 3, RATE))
    suite.save("hazard")

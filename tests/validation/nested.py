"""The benchmarks on nested grids: a plane wave, the Monai valley, and Okushiri."""

import math

import matplotlib.pyplot as plt
import numpy as np
from nthmp import gully_run_up
from suite import DOTS, LINE, MODEL, Array, Result, Run, Suite

SHRINK = math.cos(math.radians(42.1))  # a degree of longitude at Okushiri, in those of latitude
VILLAGE = (139.447, 139.465, 42.035, 42.06)


def plane_wave(suite: Suite) -> None:
    run = suite.run("channel")
    level = run.read("eta", "fields.nc")
    suite.add(Result("A nest of ratio 4", "a plane wave's reflection", abs(level[-1][:, :350]).max() / 0.1, None, 0.005))
    suite.add(Result("A nest of ratio 4", "change of its volume", abs(level[-1].sum() / level[0].sum() - 1), None, 1e-4))


def nested_monai(suite: Suite) -> None:
    fine = suite.run("monai")
    wanted, seconds = gully_run_up(fine), fine.seconds()
    nested = suite.run("monai", layer="monai_nested")
    suite.add(Result("NTHMP 7, nested", "run-up (m), against one fine grid", gully_run_up(nested, "maxima_valley.nc"),
                     wanted, 0.05))
    suite.add(Result("NTHMP 7, nested", "share of its time", nested.seconds() / seconds, None, 0.33, binding=False))


def flooded_land(run: Run, nest: str) -> tuple[Array, Array, Array]:
    file = f"maxima_{nest}.nc"
    x, y = np.meshgrid(run.read("lon", file), run.read("lat", file))
    return x, y, np.where(np.isfinite(run.read("flood_depth", file)), run.read("eta_max", file), np.nan)


def distances(x: Array, y: Array, to_x: Array, to_y: Array) -> Array:
    return np.hypot(SHRINK * (x[:, None] - to_x), y[:, None] - to_y)


def survey(suite: Suite, run: Run) -> tuple[Array, Array, Array]:
    """Its places lie a kilometre off the grids', so it is moved as a whole to fit the coast. Heights play no part."""
    rows = suite.table("nthmp/bp9/FieldData_Tohoku.csv", ",")
    rows = rows[rows[:, 3] < 9999]
    x, y = (rows[:, k:k + 3] @ [1, 1 / 60, 1 / 3600] for k in (7, 4))
    land = run.read("bed_initial", "maxima_island.nc") > 0
    coast = land & ~(np.roll(land, 1, 0) & np.roll(land, -1, 0) & np.roll(land, 1, 1) & np.roll(land, -1, 1))
    coast_x, coast_y = (axis[coast] for axis in flooded_land(run, "island")[:2])
    shifts = [(east, north) for east in np.arange(-0.01, 0.01, 5e-4) for north in np.arange(-0.02, 0.02, 5e-4)]
    east, north = min(shifts, key=lambda by: float(distances(x + by[0], y + by[1], coast_x, coast_y).min(1).mean()))
    print(f"the survey is moved by {east:.4f} degrees east and {north:.4f} north")
    return x + east, y + north, rows[:, 3] / 100


def heights_at(run: Run, nest: str, x: Array, y: Array) -> Array:
    """The highest level on the nearest flooded land."""
    land_x, land_y, level = flooded_land(run, nest)
    wet = np.isfinite(level)
    return np.asarray(level[wet][distances(x, y, land_x[wet], land_y[wet]).argmin(1)])


def draw_flooding(suite: Suite, run: Run, x: Array, y: Array, heights: Array) -> None:
    _, panels = plt.subplots(1, 2, figsize=(10, 5), layout="constrained", width_ratios=(1, 1.7))
    for panel, nest in zip(panels, ("island", "aonae")):
        land_x, land_y, level = flooded_land(run, nest)
        panel.contourf(land_x, land_y, run.read("bed_initial", f"maxima_{nest}.nc"), (0, 1e4), colors="#e4e0d8")
        shades = panel.pcolormesh(land_x, land_y, level, vmin=0, vmax=20)
        panel.scatter(x, y, 28, heights, vmin=0, vmax=20, edgecolors="white", linewidths=0.8, label="surveyed")
        panel.set(xlim=(139.39, 139.59) if nest == "island" else land_x[0, [0, -1]], ylim=land_y[[0, -1], 0],
                  aspect=1 / SHRINK, xlabel="longitude", title="Okushiri" if nest == "island" else "Aonae")
        panel.ticklabel_format(useOffset=False)
    plt.colorbar(shades, label="highest water on land (m)", shrink=0.7, extend="max")
    suite.save("nthmp9_map")


def crest_time(run: Run, station: str) -> float:
    time, level = run.series(station)
    return float(time[np.nanargmax(np.where(time < 1200, level, np.nan))])


def okushiri(suite: Suite) -> None:
    run = suite.run("okushiri")
    x, y, heights = survey(suite, run)
    village = (x > VILLAGE[0]) & (x < VILLAGE[1]) & (y > VILLAGE[2]) & (y < VILLAGE[3])
    found = heights_at(run, "aonae", x[village], y[village])
    suite.add(Result("NTHMP 9", f"mean run-up at {village.sum()} places in Aonae (m)", float(found.mean()),
                     float(heights[village].mean()), 0.2))
    first, second = crest_time(run, "west"), crest_time(run, "east")
    suite.add(Result("NTHMP 9", "first wave there, on the west side (s)", first, 300, 0.2, binding=False))
    suite.add(Result("NTHMP 9", "second, on the east side, later by (s)", second - first, 600, 0.2, binding=False))
    suite.add(Result("NTHMP 9", "run-up in the Monai gully (m)", float(np.nanmax(flooded_land(run, "gully")[2])), 30.6,
                     0.2, binding=False))
    draw_flooding(suite, run, x, y, heights)
    places, aonae, *gauges = suite.panels(4, 4, 2.4)
    places.plot(heights[village], found, **{**DOTS, "label": "Aonae"})
    places.plot((0, 16), (0, 16), color="grey", linewidth=0.6)
    places.set(title="run-up (m)", xlabel="surveyed", ylabel="Shoal")
    for side, style in ("west", "-"), ("east", "--"):
        aonae.plot(*run.series(side), style, **{**MODEL, "label": side})
    aonae.legend(frameon=False)
    aonae.set(title="off Aonae", xlim=(0, 1500), xlabel="s", ylabel="m")
    for panel, (name, until) in zip(gauges, (("Iwanai", 1900), ("Esashi", 1400))):
        record = suite.table(f"nthmp/bp9/{name}.txt")
        time, level = run.series(name)
        suite.add(Result("NTHMP 9", f"first crest at {name} (m)", float(np.nanmax(level[time < until])),
                         float(record[record[:, 0] < until, 1].max()), 0.2, binding=False))
        panel.plot(record[:, 0], record[:, 1], marker=".", **LINE)
        panel.plot(time, level, **MODEL)
        panel.set(title=name, xlim=(0, time[-1]), xlabel="s")
    suite.save("nthmp9")

"""Stepped models, callbacks, arrays as inputs, ranks and the Basic Model Interface."""

import concurrent.futures
import importlib.util
import json
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import shoal

Case = dict[str, Any]
pytestmark = pytest.mark.filterwarnings("error::shoal.RunWarning", "ignore:.*all is at rest:shoal.RunWarning")

BASIN: Case = {
    "grid": {
        "x": [0, 400],
        "y": [0, 300],
        "cells": [40, 30],
        "tile": [16, 8],
        "nests": [
            {"name": "bay", "ratio": 2, "x": [100, 300], "y": [100, 200]},
            {"name": "port", "parent": "bay", "ratio": 2, "x": [150, 250], "y": [120, 180]},
        ],
    },
    "time": {"end": 20},
    "groups": {"setup": ["formula"]},
    "formula": {"bed": "-5"},
    "boundary": {"all": "wall"},
}


def volume(folder: Path) -> dict[str, float]:
    found: dict[str, float] = json.loads((folder / "run.json").read_text())["volume"]
    return found


def means(fine: Any) -> Any:
    return fine.reshape(len(fine) // 2, 2, -1, 2).mean(axis=(1, 3))


def test_a_written_hump_parts_at_the_speed_of_long_waves(dam: Case) -> None:
    with shoal.Model(dam, set={"formula.eta": "1", "time.end": 2}, threads=1) as model:
        x = model.grids["root"].x
        model.write("eta", 1 + 0.001 * np.exp(-4 * (x - 2) ** 2))
        model.step()
        model.advance(1.5)
        assert model.time == 1.5 and model.running and model.units["hu"] == "m2 s-1"
        assert x[model.read("h").argmax()] == pytest.approx(2 + 1.5 * np.sqrt(9.81), abs=0.05)
    with pytest.raises(shoal.Error, match="closed"):
        model.read("h")


@pytest.mark.parametrize("grid", ["root", "bay", "port"])
def test_a_write_on_any_grid_reaches_the_others_and_the_balance(grid: str) -> None:
    with shoal.Model(BASIN, threads=1) as model:
        model.advance(2)
        cells = model.grids[grid]
        rise = 0.1 * (abs(cells.x - 200) < 45) * (abs(cells.y - 150) < 25)
        model.write("eta", rise, grid)
        assert means(model.read("eta", "port")) == pytest.approx(model.read("eta", "bay")[4:16, 10:30], abs=1e-7)
        assert means(model.read("eta", "bay")) == pytest.approx(model.read("eta", cells=np.s_[10:20, 10:30]), abs=1e-7)
        model.advance()
    added = (rise * cells.area).sum()
    assert volume(model.folder)["inflow"] == pytest.approx(added, rel=1e-5)
    assert volume(model.folder)["final"] == pytest.approx(5 * 400 * 300 + added, abs=0.05)


def test_dredging_during_a_run_is_no_fault_of_the_volume() -> None:
    with shoal.Model(BASIN, threads=1) as model:
        model.step()
        model.write("bed", -6, "bay")
        assert model.read("bed", cells=np.s_[10:20, 10:30]) == pytest.approx(-6)
        model.advance()
        assert not model.read("hu").any()
    assert volume(model.folder)["inflow"] == pytest.approx(200 * 100)


def test_misuse_is_refused_and_the_model_goes_on() -> None:
    model = shoal.Model(BASIN, set={"grid.nests.[1].until": 1}, threads=1)
    model.advance(2)
    misuses: dict[str, Any] = {
        "did you mean": ("etta", 0),
        "derived": ("h", 1),
        "finite": ("eta", np.ma.masked),
        "rows first": ("eta", np.zeros((40, 30))),
        "no grid 'bya'": ("eta", 0, "bya"),
        "not computed": ("eta", 0, "port"),
    }
    for words, arguments in misuses.items():
        with pytest.raises(shoal.BadInput, match=words):
            model.write(*arguments)
    model.advance(3)
    shoal.Model(BASIN, threads=1).close()  # as when a notebook's cell is run again
    assert not model.running


def test_rain_from_a_callback_falls_on_sleeping_tiles_and_on_nests() -> None:
    @shoal.callback(writes="eta")
    def rain(step: shoal.Step, fields: Case) -> None:
        fields["eta"] += 0.001 * step.dt

    with shoal.Model(BASIN, set={"groups.solve": ["fwave", rain]}, threads=1) as model:
        model.advance()
        for grid in model.grids:
            assert model.read("eta", grid) == pytest.approx(0.02, rel=1e-3)
    assert volume(model.folder)["inflow"] == pytest.approx(0.02 * 400 * 300, rel=1e-5)


def test_inactive_cells_stay_out_of_the_model() -> None:
    @shoal.callback(reads="bed", writes="eta")
    def rain(step: shoal.Step, fields: Case) -> None:
        fields["eta"] = np.maximum(fields["eta"], fields["bed"]) + 0.001 * step.dt

    groups = {"setup": ["formula", "mask"], "solve": ["fwave", rain]}
    island = {"exclude": {"x": [0, 80, 80, 0], "y": [0, 0, 300, 300]}}
    with shoal.Model(BASIN, set={"groups": groups, "mask": island}, threads=1) as model:
        model.write("bed", -4)
        model.advance()
    assert volume(model.folder)["final"] == pytest.approx(4.02 * 320 * 300)


def test_callbacks_set_up_and_watch(dam: Case) -> None:
    depths = []

    @shoal.callback(writes=["bed", "eta"])
    def ground(step: shoal.Step, fields: Case) -> None:
        fields["bed"] = -2
        fields["eta"][step.grid.x < 5] = 1

    @shoal.callback(reads=["h"])
    def watch(step: shoal.Step, fields: Case) -> None:
        depths.append(fields["h"].mean())

    with shoal.Model(dam, set={"formula": None, "groups": {"setup": [ground], "output": [watch]}}) as model:
        model.advance()
        assert depths == pytest.approx([2.5] * (model.steps + 1))


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        (lambda step, fields: 1 / 0, ZeroDivisionError, "division"),
        (lambda step, fields: fields["hu"].fill(np.nan), shoal.Error, "set hu to nan in row 0, column 0"),
        (lambda step, fields: fields["h"].fill(0), ValueError, "read-only"),
        (lambda step, fields: fields.update(eta=0), shoal.BadInput, "does not declare"),
        (lambda step, fields: fields["hu"] / 2, shoal.BadInput, "returned a value"),
    ],
)
def test_a_callback_that_fails_ends_the_run(dam: Case, body: Any, kind: type[Exception], words: str) -> None:
    solve = ["fwave", shoal.callback(reads="h", writes="hu")(body)]
    with shoal.Model(dam, set={"groups.solve": solve}) as model:
        with pytest.raises(kind, match=words):
            model.advance()
        assert not model.running


def test_arrays_are_relief_uplift_and_level() -> None:
    x, y = np.arange(5, 400, 10.0), np.arange(5, 300, 10.0)
    bed = -5 - np.random.default_rng(1).random((30, 40))
    case = {key: BASIN[key] for key in ("grid", "time", "boundary")} | {
        "groups": {"setup": ["bathymetry", "initial", "displacement"]},
        "bathymetry": {"files": [shoal.raster(bed / 0.3048, x, y, units="ft").T[:, ::-1]]},
        "initial": {"file": shoal.raster(np.full_like(bed, 0.25), x, y)},
    }
    for uplift in 0.5, 0.125:
        settings = {"grid.nests": None, "displacement.file": shoal.raster(np.full_like(bed, uplift), x, y)}
        with shoal.Model(case, "out", set=settings, threads=1) as model:
            assert model.read("bed") == pytest.approx(bed + uplift)
            assert model.read("eta") == pytest.approx(0.25 + uplift)
        assert len(list(Path("out/inputs").iterdir())) == 3
    with pytest.raises(shoal.BadInput, match="bathymetry.files: this array has no coordinates"):
        shoal.Model(case, set={"bathymetry.files": bed})


def test_the_same_array_is_the_same_case(dam: Case) -> None:
    def run(depth: float) -> shoal.Run:
        bed = shoal.raster(np.full((2, 2), -depth), [0, 10], [-1, 1])
        settings = {"groups.setup": ["bathymetry", "formula"], "formula.bed": None, "bathymetry.files": bed}
        return shoal.run(dam, set=settings, threads=1, quiet=True)

    assert [run(depth).folder.name for depth in (1, 2, 1)] == ["case", "case.2", "case"]
    assert len(list(Path("out").glob("*/inputs/*"))) == 2


def test_a_model_and_a_plain_run_do_not_stand_for_each_other(dam: Case) -> None:
    shoal.run(dam, "out", quiet=True)
    with pytest.warns(shoal.RunWarning, match="out.old1"), shoal.Model(dam, "out") as model:
        model.write("eta", 20)
        model.advance()
    assert model.result.maxima["eta_max"].min() == 20
    with pytest.warns(shoal.RunWarning, match="out.old2"):
        assert shoal.run(dam, "out", quiet=True).maxima["eta_max"].max() == 10


def test_a_profile_is_relief_in_one_dimension(dam: Case) -> None:
    settings = {"formula": None, "groups.setup": ["bathymetry"], "bathymetry.files": shoal.raster([-3, -1], [0, 10])}
    with shoal.Model(dam, set=settings) as model:
        assert model.read("bed") == pytest.approx(model.grids["root"].x / 5 - 3)


RANKS = """
import hashlib, sys
from mpi4py import MPI
import shoal

world = MPI.COMM_WORLD

@shoal.callback(reads="h", writes=["hu", "eta"])
def stir(step, fields):
    fields["hu"] *= 1 - 0.1 * step.dt / fields["h"]
    fields["eta"][:, :5] += 0.001 * step.dt

def bits(out, alone):
    with shoal.Model(CASE, out, set={"groups.solve": ["fwave", stir]}, threads=1, alone=alone) as model:
        for grid in "port", "root", "bay":
            model.write("eta", model.read("eta", grid) + 0.1 * (model.grids[grid].x > 200), grid)
            model.step()
            world.barrier()
            model.advance(model.time + 1)
        return hashlib.sha256(b"".join(model.read("eta", grid).tobytes() for grid in model.grids)).hexdigest()

assert bits("both", False) == bits(f"alone{world.rank}", True)

def outcome(culprit, solve):
    try:
        with shoal.Model(CASE, "failing", set={"groups.solve": solve}, threads=1) as model:
            model.step()
            1 / (world.rank != culprit)
            model.advance()
    except Exception as error:
        return world.allgather(type(error).__name__)

assert outcome(0, ["fwave"]) == ["ZeroDivisionError", "Error"]
assert outcome(1, ["fwave"]) == ["Error", "ZeroDivisionError"]
assert outcome(2, ["fwave", shoal.callback()(lambda step, fields: 1 / 0)]) == ["ZeroDivisionError", "Error"]
for height in 1, 2:
    result = shoal.run(CASE, set={"formula.eta": f"{height} * (x < 50)"}, threads=1)
assert result.folder.name == "case.2" and result.status == "finished"
left_open = shoal.Model(CASE, "open", threads=1)
left_open.step()
"""


@pytest.mark.skipif(not (shutil.which("mpirun") and importlib.util.find_spec("mpi4py")), reason="needs mpi4py")
def test_two_ranks_give_the_same_bits_and_fail_together() -> None:
    Path("ranks.py").write_text(f"CASE = {BASIN!r}\n{RANKS}")
    settings = {"ALLOW_RUN_AS_ROOT": "1", "ALLOW_RUN_AS_ROOT_CONFIRM": "1", "MCA_rmaps_base_oversubscribe": "1"}
    settings |= {"MCA_btl": "self,vader", "MCA_oob_tcp_if_include": "lo", "MCA_mpi_yield_when_idle": "1"}
    environment = os.environ | {f"OMPI_{name}": value for name, value in settings.items()}
    environment |= {"PYTHONPATH": str(Path(shoal.__file__).parents[1]), "MPIEXEC_TIMEOUT": "200"}
    done = subprocess.run(["mpirun", "-n", "2", sys.executable, "ranks.py"], env=environment, capture_output=True)
    if b"libopenmpi-dev" in done.stderr:
        pytest.skip("Shoal was built without MPI")
    assert done.returncode == 0, done.stderr.decode()
    assert volume(Path("both"))["inflow"] == pytest.approx(volume(Path("alone0"))["inflow"], rel=1e-12)
    assert json.loads(Path("open/run.json").read_text())["status"] == "failed"


def test_the_basic_model_interface() -> None:
    Path("basin.cfg").write_text(
        'grid = { x = [100, 180]; y = [0, 15]; cells = [8, 3]; }; time = { end = 20; }; boundary = { all = "wall"; };'
        'groups = { setup = "formula"; }; formula = { bed = "-1 - y / 5"; };'
    )
    model = shoal.Bmi()
    model.initialize("basin.cfg")
    assert all(re.fullmatch(r"[a-z]\w*__[a-z]\w*", name) for name in model.get_input_var_names())
    assert list(model.get_grid_shape(0, np.empty(2, int))) == [3, 8]
    assert list(model.get_grid_y(0, np.empty(3))) == [2.5, 7.5, 12.5]
    level = model.get_value_ptr("sea_water_surface__elevation")
    assert level is model.get_value_ptr("eta")
    level[9] = 0.25
    model.set_value_at_indices("eta", [22], [0.125])
    assert list(model.get_value_at_indices("sea_water__depth", np.empty(2), [9, 22])) == [2.75, 3.625]
    model.update_until(20)
    assert list(model.get_value("eta", np.empty(24))) == list(level) and level[9] < 0.1
    with pytest.raises(shoal.Error, match="no index 24"):
        model.get_value_at_indices("h", np.empty(1), [24])
    model.finalize()
    assert level.sum() == pytest.approx(0.375, abs=1e-6)


def test_a_written_data_array_lands_at_its_coordinates() -> None:
    square = {"grid.nests": None, "grid.x": [0, 300], "grid.cells": [30, 30]}
    with shoal.Model(BASIN, set=square, threads=1) as model:
        grid = model.grids["root"]
        slope = grid.x / 1024 + grid.y / 256
        level = shoal.raster(slope, grid.x, grid.y)
        for turned in level[::-1], level.T, level[::-1, ::-1].T:
            model.write("eta", turned)
            assert np.array_equal(model.read("eta"), slope)


def test_depths_are_not_taken_for_elevations() -> None:
    depth = shoal.raster(np.full((2, 2), 5.0), [0, 400], [0, 300]).rename("water_depth")
    grid = {"x": [0, 400], "y": [0, 300], "cells": [4, 3]}
    case = {**BASIN, "grid": grid, "groups": {"setup": ["bathymetry"]}}
    del case["formula"]
    with pytest.raises(shoal.BadInput, match='calls its values "water_depth"'):
        shoal.Model(case, set={"bathymetry.files": [depth]})
    for told in -depth, depth.assign_attrs(positive="down"), {"file": depth, "positive": "down"}:
        with shoal.Model(case, set={"bathymetry.files": [told]}, threads=1) as model:
            assert (model.read("bed") == -5).all()


def test_written_arrays_keep_their_places_and_units(dam: Case) -> None:
    with shoal.Model(dam) as model:
        x = model.grids["root"].x
        model.write("eta", shoal.raster(np.full(len(x), 10), x, units="ft"))
        assert model.read("eta") == pytest.approx(3.048)
        with pytest.raises(shoal.BadInput, match="interpolate them"):
            model.write("eta", shoal.raster(np.ones(len(x)), x + 1e6))
        with pytest.raises(shoal.BadInput, match="are in s"):
            model.write("eta", shoal.raster(np.ones(len(x)), x, units="s"))


def test_a_thread_may_close_a_model_that_another_reads(dam: Case) -> None:
    model = shoal.Model(dam)

    def read() -> None:
        while True:
            model.read("eta")

    with concurrent.futures.ThreadPoolExecutor() as pool:
        reading = pool.submit(read)
        model.step()
        model.close()
        assert "closed" in str(reading.exception())


def test_a_child_process_leaves_its_parents_model_alone(dam: Case) -> None:
    with shoal.Model(dam) as model:
        child = multiprocessing.get_context("fork").Process(target=model.close)
        child.start()
        child.join()
        assert child.exitcode == 0 and model.result.status == "running"


def test_a_second_interrupt_breaks_into_a_callback(dam: Case) -> None:
    @shoal.callback(reads="h")
    def endless(*_: object) -> None:
        while True:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(shoal.Interrupted), shoal.Model(dam, set={"groups.solve": ["fwave", endless]}) as model:
        model.advance()

"""SFINCS's own example, from its rasters and boundary files, against its result."""

import netCDF4
import numpy as np
from suite import LINE, MODEL, Result, Suite

SPIN_UP = 7200  # s, in which both models ring from the sudden start
SOLVERS = {"fwave": 50, "subgrid": 150}  # and their cells, in m


def sfincs_example(suite: Suite) -> None:
    """Its sfincs.inp names neither the weirs nor the rain that lie beside it."""
    if not (suite.data / "compound").is_dir():
        print("SFINCS's example is skipped, since DATA holds no folder compound")
        return
    with netCDF4.Dataset(suite.data / "compound/sfincs_his.nc") as file:
        theirs = np.array(file["point_zs"][:], float)
    panels = suite.panels(3, 3)
    for (solver, cell), style in zip(SOLVERS.items(), ("-", "--")):
        run = suite.run("compound", f"groups.solve.[0]={solver}", f"grid.cell_size={cell}")
        for k, panel in enumerate(panels):
            time, level = run.series(str(k + 1))
            error = 100 * (level - theirs[:, k])[time >= SPIN_UP]
            where = "the river" if k == 2 else f"sea station {k + 1}"
            suite.add(Result("SFINCS", f"`{solver}`, RMS at {where} (cm)", float(np.sqrt(np.mean(error**2))), None, 2,
                             binding=k < 2, in_percent=False))
            if solver == "fwave":
                panel.plot(time / 3600, theirs[:, k], **{**LINE, "label": "SFINCS"})
            panel.plot(time / 3600, level, **{**MODEL, "label": solver, "linestyle": style})
            panel.set(title=where, xlabel="h", ylabel="m")
    suite.save("compound")

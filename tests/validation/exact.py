"""Problems whose solutions theory gives."""

import ctypes

import numpy as np
from suite import DOTS, MODEL, Result, Suite

CELLS = 100
STEPS = 40  # no wave reaches a side


def middle_states(suite: Suite) -> None:
    """All through one model of libshoal, which is given each problem's water in turn."""
    problems = suite.table("jena/middle_states_first5000.csv", ",")
    shoal = ctypes.CDLL(str(suite.build / ".libs" / "libshoal.so"), ctypes.RTLD_GLOBAL)
    shoal.shoal_model_new.restype = ctypes.c_void_p
    shoal.shoal_model_error.restype = ctypes.c_char_p
    model = ctypes.c_void_p(shoal.shoal_model_new(None))

    def call(name: str, *arguments: object) -> None:
        if getattr(shoal, f"shoal_model_{name}")(model, *arguments):
            raise SystemExit(shoal.shoal_model_error(model).decode())

    call("add_text", b"middle states", f"""
        grid = {{ x = [0, {1000 * CELLS}]; cells = [{CELLS}]; }}; time = {{ end = 1e9; }};
        groups = {{ setup = ["formula"]; output = []; checkpoint = []; }};
        formula = {{ bed = "-1"; }}; boundary = {{ all = "outflow"; }};""".encode())
    call("open", bytes(suite.work / "states"), ctypes.c_bool(True))
    found = np.empty(len(problems))
    for k, (h_left, h_right, hu_left, hu_right, _) in enumerate(problems):
        sides = {b"bed": (-h_left, -h_left), b"eta": (0, h_right - h_left), b"hu": (hu_left, hu_right)}
        for name, pair in sides.items():
            cells = np.repeat(np.array(pair, float), CELLS // 2)
            call("write", name, 0, None, cells.ctypes)
        for _ in range(STEPS):
            call("step")
        call("read", b"eta", 0, None, cells.ctypes)
        found[k] = h_left + cells[CELLS // 2 - 5 : CELLS // 2 + 5].mean()
    shoal.shoal_model_close(model)
    errors = abs(found / problems[:, 4] - 1)
    suite.add(Result("Middle states", f"worst depth of {len(errors)}", errors.max(), None, 0.01))
    change = abs(found - problems[:, 4]) / abs(problems[:, 4] - problems[:, 0])
    suite.add(Result("Middle states", "worst change of depth", change.max(), None, 0.01))


def thackers_bowl(suite: Suite) -> None:
    run = suite.run("bowl")
    h, eta = run.read("h", "fields.nc"), run.read("eta", "fields.nc")
    suite.add(Result("Thacker's bowl", "depth after a period, in L1", abs(h[-1] - h[0]).sum() / h[0].sum(), None, 0.03))
    x, (panel,) = run.read("x", "fields.nc"), suite.panels(1, 1, 2.4)
    panel.plot(x, run.read("bed", "fields.nc")[100], color="grey")
    panel.plot(x[::3], eta[0, 100, ::3], **{**DOTS, "label": "theory"})
    panel.plot(x, eta[-1, 100], **MODEL)
    panel.set(xlim=(-1, 2), ylim=(-0.11, 0.2), xlabel="x (m)", ylabel="level (m)")
    suite.save("thacker")

"""Compiles a program's source for NVIDIA's and AMD's GPUs, and reads what each kernel takes of them."""

import os
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

CLANG = os.environ.get("CLANG", "clang")
LIBCLC = Path(os.environ.get("LIBCLC", "/usr/lib/clc"))
PTXAS = shutil.which("ptxas", path=os.environ["PATH"] + ":/usr/local/cuda/bin")

Columns = dict[str, dict[str, str]]


def assemble(source: Path, suffix: str, library: str, *target: str) -> str:
    """With the options that components/parallel/opencl/programs.c gives a device."""
    command = [
        CLANG,
        "-x",
        "cl",
        "-cl-std=CL1.2",
        "-w",
        "-cl-denorms-are-zero",
        "-cl-fp32-correctly-rounded-divide-sqrt",
    ]
    command += ["-O3", "-S", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", str(LIBCLC / library), *target]
    subprocess.run([*command, str(source), "-o", str(source.with_suffix(suffix))], check=True)
    return source.with_suffix(suffix).read_text()


def number(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    return int(found[1]) if found else 0


def for_nvidia(source: Path, columns: Columns) -> None:
    """Registers are given out by ptxas. Without it, the private bytes are those of PTX's arrays."""
    shim = str(Path(__file__).with_name("atomics.h"))
    ptx = assemble(
        source, ".ptx", "nvptx64--nvidiacl.bc", "--target=nvptx64--nvidiacl", "-march=sm_80", "-include", shim
    )
    for name, body in re.findall(r"\.entry (\w+)\((.*?)^\}", ptx, re.S | re.M):
        columns[name]["f64"] = str(len(re.findall(r"^\s+(?!ld|st|mov|selp|\.)[\w.]+\.f64", body, re.M)))
        columns[name]["nv.private"] = str(number(r"__local_depot\d+\[(\d+)\]", body))
    if PTXAS:
        command = [PTXAS, "-v", "-arch=sm_90", source.with_suffix(".ptx"), "-o", source.with_suffix(".cubin")]
        said = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stderr
        for name, body in re.findall(r"entry function '(\w+)'(.*?Used [^\n]*)", said, re.S):
            columns[name]["nv.private"] = str(number(r"(\d+) bytes stack frame", body))
            columns[name]["nv.registers"] = str(number(r"Used (\d+) registers", body))


def for_amd(source: Path, columns: Columns) -> None:
    target = "--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib"
    assembly = assemble(source, ".s", "amdgcn--amdhsa.bc", *target)
    for name, body in re.findall(r"\.amdhsa_kernel (\w+)(.*?; Occupancy)", assembly, re.S):
        columns[name]["amd.private"] = str(number(r"; ScratchSize: (\d+)", body))
        columns[name]["amd.registers"] = str(number(r"; TotalNumVgprs: (\d+)", body))
        columns[name]["local"] = str(number(r"; LDSByteSize: (\d+)", body))


def measure(source: Path) -> Columns:
    """Some columns of the report, for each kernel."""
    columns: Columns = defaultdict(dict)
    for_nvidia(source, columns)
    for_amd(source, columns)
    return columns

"""Measures workloads on an NVIDIA GPU with Nsight Compute.

    python3 measure.py FOLDER CASES.csv > MEASURED.csv

CASES.csv needs the columns workload and set, so an earlier result will do. FOLDER holds the workloads, each of one
launch. This needs ncu, CuPy and PyYAML, and changes none of the GPU's settings.
"""

import csv
import io
import re
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

import cupy
import numpy
import yaml

LAUNCHES = 3
COUNTERS = {
    "cycles": "gpc__cycles_elapsed.max",
    "nanoseconds": "gpu__time_duration.sum",
    "wave_instructions": "smsp__inst_executed.sum",
    "registers": "launch__registers_per_thread",
    "l1_read_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "l1_read_hits": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum",
    "l2_read_sectors": "lts__t_sectors_srcunit_tex_op_read.sum",
    "l2_write_sectors": "lts__t_sectors_srcunit_tex_op_write.sum",
    "dram_read_bytes": "dram__bytes_read.sum",
    "dram_write_bytes": "dram__bytes_write.sum",
    "l2_cycles": "lts__cycles_elapsed.max",
}
TYPES = {"uchar": "uint8", "int": "int32", "uint": "uint32", "float": "float32", "double": "float64"}
PRELUDE = """
typedef unsigned int uint;
typedef unsigned char uchar;
#define AXIS(v, d) ((d) == 0 ? v.x : (d) == 1 ? v.y : v.z)
#define get_local_id(d) AXIS(threadIdx, d)
#define get_group_id(d) AXIS(blockIdx, d)
#define get_local_size(d) AXIS(blockDim, d)
#define get_num_groups(d) AXIS(gridDim, d)
#define get_global_id(d) (get_group_id(d) * get_local_size(d) + get_local_id(d))
#define get_global_size(d) (get_num_groups(d) * get_local_size(d))
#define barrier(flags) __syncthreads()
#define atomic_work_item_fence(flags, order, scope) __threadfence()
#define atomic_add atomicAdd
#define native_rsqrt rsqrtf
"""


def as_cuda(source: str) -> str:
    source = re.sub(r"\bkernel void \w+", 'extern "C" __global__ void measured', source)
    return PRELUDE + re.sub(r"\blocal\b", "__shared__", re.sub(r"\bglobal\b", "", source))


def evaluate(expression: Any, params: dict[str, Any]) -> Any:
    """Workloads are code that the user runs anyway, so their arithmetic is left to Python."""
    return eval(str(expression).replace("/", "//"), {"__builtins__": {}}, params)


def make_buffer(spec: dict[str, Any], params: dict[str, Any], random: numpy.random.Generator) -> numpy.ndarray:
    count, kind, init = evaluate(spec["count"], params), numpy.dtype(TYPES[spec["type"]]), spec.get("init", 0)
    if init == "iota":
        return numpy.arange(count).astype(kind)
    if init != "random":
        return numpy.full(count, init, kind)
    if kind.kind == "f":
        return (random.random(count) * evaluate(spec.get("max", 1), params)).astype(kind)
    return random.integers(0, evaluate(spec.get("max", numpy.iinfo(kind).max + 1), params), count, kind)


def launch(folder: Path, case: dict[str, str]) -> None:
    workload = yaml.safe_load((folder / f"{case['workload']}.yaml").read_text())
    params = workload["params"] | {k: int(v) for k, v in (s.split("=") for s in case["set"].split())}
    options = re.sub(r"\$\{(.*?)\}", lambda m: str(evaluate(m[1], params)), workload.get("options", ""))
    flags = [o for o in options.split() if o.startswith("-D")] + ["--prec-div=false", "--prec-sqrt=false"]
    source = (folder / workload["source"]).read_text()
    kernel = cupy.RawKernel(as_cuda(source), "measured", tuple(flags))  # CuPy adds --ftz=true

    (call,) = workload["launches"]
    local = tuple(evaluate(n, params) for n in call["local"])
    groups = tuple(evaluate(n, params) // size for n, size in zip(call["global"], local))
    declared = source.split("kernel void")[1].split("(")[1].split(")")[0].split(",")
    random = numpy.random.default_rng(1)
    buffers = {name: make_buffer(spec, params, random) for name, spec in workload["buffers"].items()}
    for _ in range(LAUNCHES):
        args = [
            cupy.asarray(buffers[arg]) if "*" in text else numpy.dtype(TYPES[text.split()[0]]).type(evaluate(arg, params))
            for arg, text in zip(call["args"], declared, strict=True)
        ]
        kernel(groups, local, tuple(args))
        cupy.cuda.Device().synchronize()


def profile(folder: str, cases_file: str, cases: list[dict[str, str]]) -> None:
    output = subprocess.run(
        ["ncu", "--clock-control", "none", "--cache-control", "all", "--kernel-name", "measured", "--csv",
         "--page", "raw", "--print-units", "base", "--metrics", ",".join(COUNTERS.values()),
         sys.executable, __file__, "--launch", folder, cases_file],
        stdout=subprocess.PIPE, text=True, check=True).stdout
    rows = list(csv.DictReader(io.StringIO(output[output.index('"ID"'):])))[1:]  # the first has the units
    if len(rows) != LAUNCHES * len(cases):
        sys.exit(f"ncu reported {len(rows)} launches, not {LAUNCHES * len(cases)}")
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["workload", "set", *COUNTERS, "cycles_spread"])
    for i, case in enumerate(cases):
        mine = rows[i * LAUNCHES:(i + 1) * LAUNCHES]
        values = [[float(row[counter].replace(",", "")) for row in mine] for counter in COUNTERS.values()]
        spread = (max(values[0]) - min(values[0])) / statistics.median(values[0])
        out.writerow([case["workload"], case["set"], *(round(statistics.median(v)) for v in values), f"{spread:.3f}"])


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    folder, cases_file = sys.argv[-2:]
    with open(cases_file, newline="") as file:
        cases = list(csv.DictReader(file))
    if sys.argv[1] != "--launch":
        profile(folder, cases_file, cases)
        return
    for case in cases:
        launch(Path(folder), case)


if __name__ == "__main__":
    main()

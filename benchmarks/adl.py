"""Time the ADL queries of examples/adl against awkward and fused Numba loops, on the same events.

Each step leaves a file in FOLDER, so steps may run in separate calls. `report` uses what is there.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

Results = dict[str, dict[str, Any]]
TIMED = ("cuda", "threads", "one", "awkward-cuda", "awkward-cpu", "numba")
QUERIES = [f"Q{number}" for number in range(3, 9)]

# Serrate's run, the peer's, and the least geometric mean of their ratios over Q3 to Q8.
TARGETS = (("cuda", "awkward-cuda", 25), ("threads", "awkward-cpu", 40), ("one", "awkward-cpu", 4))


def run_adl(options: argparse.Namespace, *arguments: object, threads: int) -> Results:
    command = [str(word) for word in (options.adl.resolve(), "--json", *arguments)]
    environment = {"OMP_PROC_BIND": "spread", **os.environ, "OMP_NUM_THREADS": str(threads)}
    done = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=False)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return json.loads(done.stdout)


def make_events(options: argparse.Namespace, events: Path) -> None:
    sample = [options.sample] if options.sample else []
    muons = ["--muons", options.muons] if options.muons else []
    for step in TIMED:
        (options.folder / f"{step}.json").unlink(missing_ok=True)
    arguments = [*sample, *muons, "--events", options.events, "--host", "--write", events]
    run_adl(options, *arguments, threads=options.threads)


def time_serrate(options: argparse.Namespace, step: str, events: Path) -> Results:
    arguments = [events, "--repeat", options.repeat, *([] if step == "cuda" else ["--host"])]
    results = run_adl(options, *arguments, threads=1 if step == "one" else options.threads)
    if step == "cuda" and results["run"]["space"] != "Cuda":
        sys.exit(f"{options.adl} was not built for CUDA; leave out the steps cuda and awkward-cuda")
    return results


def time_peer(step: str, events: Path, repeat: int) -> Results:
    import adl_awkward
    import awkward as ak

    backend = "cuda" if step == "awkward-cuda" else "cpu"
    queries: dict[str, Callable[[], Any]]
    if step == "numba":
        import adl_numba

        queries = adl_numba.queries(events)
    else:
        loaded = adl_awkward.load(events, backend)
        queries = {name: partial(adl_awkward.QUERIES[name], loaded) for name in QUERIES}
    results = {}
    for name, query in queries.items():
        times = []
        for _ in range(1 + repeat):
            values = None
            adl_awkward.synchronize(backend)
            start = time.perf_counter()
            values = query()
            adl_awkward.synchronize(backend)
            times.append(1e3 * (time.perf_counter() - start))
        values = ak.to_numpy(ak.to_backend(values, "cpu"), allow_missing=False)
        best = min(times[1:] or times)
        results[name] = {"count": len(values), "sum": values.sum(dtype=float), "best_ms": best}
    return results


def report(folder: Path) -> bool:
    """Print the times and the targets. False if the runs disagree on a result."""
    files = {step: folder / f"{step}.json" for step in TIMED}
    runs = {step: json.loads(file.read_text()) for step, file in files.items() if file.exists()}
    print(f"\n| ms | {' | '.join(QUERIES)} | Peak memory over input |\n|---|{'---:|' * 7}")
    for step, run in runs.items():
        cells = [f"{run[name]['best_ms']:.2f}" if name in run else "" for name in QUERIES]
        label, memory = step, ""
        if facts := run.get("run"):
            threads = f", {facts['threads']} threads" if facts["threads"] > 1 else ""
            label = f"{step} ({facts['space']}{threads}, {facts['events']} events)"
            memory = f"{facts['peak_bytes'] / facts['input_bytes']:.2f} (at most 2)"
        print(f"| {label} | {' | '.join(cells)} | {memory} |")
    print()

    def ratios(ours: str, peer: str) -> dict[str, float]:
        names = [name for name in QUERIES if name in runs[peer]]
        return {name: runs[peer][name]["best_ms"] / runs[ours][name]["best_ms"] for name in names}

    for ours, peer, target in TARGETS:
        if ours in runs and peer in runs:
            mean = statistics.geometric_mean(ratios(ours, peer).values())
            print(f"{ours} is {mean:.1f} times as fast as {peer} (at least {target})")
    if "one" in runs and "numba" in runs:
        for name, ratio in ratios("one", "numba").items():
            print(f"one is {ratio:.2f} times as fast as numba on {name} (at least 1)")

    # Libraries round sines differently, which may move a rare event across a cut.
    agree = True
    for name in QUERIES:
        answers = {step: run[name] for step, run in runs.items() if name in run}
        for key in "count", "sum":
            values = {step: answer[key] for step, answer in answers.items()}
            spread = max(values.values(), default=0) - min(values.values(), default=0)
            if spread > 1e-4 * max(map(abs, values.values()), default=0):
                print(f"{name}: the runs disagree on the {key}: {values}")
                agree = False
    return agree


def main() -> int:
    steps = ["events", *TIMED, "report"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adl", type=Path, help="the program, such as build/cuda/bin/adl")
    parser.add_argument("folder", type=Path, help="for the events and the results")
    parser.add_argument("--steps", nargs="+", choices=steps, default=steps, help="(all)")
    parser.add_argument("--sample", type=Path, help="events to draw from (seeded ones)")
    parser.add_argument("--muons", type=Path, help="muons to draw from (the sample's)")
    parser.add_argument("--events", type=int, default=10_000_000, help="(10 million)")
    parser.add_argument("--threads", type=int, default=16, help="for the step threads (16)")
    parser.add_argument("--repeat", type=int, default=5, help="calls after the first (5)")
    parser.add_argument("--cpu-repeat", type=int, default=1, help="the same for awkward-cpu (1)")
    options = parser.parse_args()
    if not options.adl.is_file():
        parser.error(f"{options.adl} does not exist; build it first")
    if min(options.events, options.threads, options.repeat, options.cpu_repeat + 1) < 1:
        parser.error("--events, --threads and --repeat must be positive, --cpu-repeat at least 0")
    options.folder.mkdir(parents=True, exist_ok=True)
    events = options.folder / "events.arrow"

    for step in options.steps:
        print(f"{step} ...", file=sys.stderr, flush=True)
        if step == "events":
            make_events(options, events)
        elif step == "report":
            if not report(options.folder):
                return 1
        elif not events.exists():
            parser.error(f"there is no {events}; run the step events first")
        else:
            repeat = options.cpu_repeat if step == "awkward-cpu" else options.repeat
            ours = step in ("cuda", "threads", "one")
            run = time_serrate(options, step, events) if ours else time_peer(step, events, repeat)
            (options.folder / f"{step}.json").write_text(json.dumps(run))
    return 0


if __name__ == "__main__":
    sys.exit(main())

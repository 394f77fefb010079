"""An ADL benchmark query on a Dask cluster with Serrate, over partitioned Parquet files.

The query is the sixth: in each event with three or more jets, the transverse momentum of the
three-jet system whose mass is nearest the top quark's. The events are made up.

    pip install dask-awkward distributed pyarrow
    python examples/dask/jets.py
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import awkward as ak
import dask_awkward as dak
import numpy as np
from distributed import Client, LocalCluster

import serrate
import serrate.dask

TOP_MASS = 172.5


def write_events(folder: Path, files: int, events: int) -> None:
    """`events` in each of so many files."""
    random = np.random.default_rng(0)
    for number in range(files):
        counts = random.poisson(3, events)
        size = counts.sum()
        columns = {
            "pt": 20 + random.exponential(30, size),
            "eta": random.normal(0, 1.5, size),
            "phi": random.uniform(-np.pi, np.pi, size),
            "mass": random.exponential(8, size),
        }
        jets = ak.unflatten(ak.zip(columns), counts)
        ak.to_parquet(ak.Array({"Jet": jets}), folder / f"part{number:04}.parquet")


def trijet_pt(events: Any) -> Any:
    """The same code serves an `ak.Array` and a lazy array of dask-awkward."""
    jets = events.Jet[ak.num(events.Jet, axis=1) >= 3]
    x, y, z = jets.pt * np.cos(jets.phi), jets.pt * np.sin(jets.phi), jets.pt * np.sinh(jets.eta)
    t = np.sqrt(jets.pt**2 + z**2 + jets.mass**2)
    triples = ak.combinations(ak.zip({"x": x, "y": y, "z": z, "t": t}), 3)
    x, y, z, t = (triples["0"][k] + triples["1"][k] + triples["2"][k] for k in "xyzt")
    mass = np.sqrt(np.maximum(t**2 - x**2 - y**2 - z**2, 0))
    nearest = ak.argmin(abs(mass - TOP_MASS), axis=1, keepdims=True)
    return ak.flatten(np.hypot(x, y)[nearest], axis=1)


def local_cluster(workers: int, threads: int) -> LocalCluster:
    """Worker processes on loopback, without a dashboard."""
    return LocalCluster(
        n_workers=workers, threads_per_worker=threads, host="127.0.0.1", dashboard_address=None
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="An ADL query on a local Dask cluster.")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--threads", type=int, default=1, help="of each worker")
    parser.add_argument("--files", type=int, default=8)
    parser.add_argument("--events", type=int, default=100_000, help="in each file")
    options = parser.parse_args()

    with (
        tempfile.TemporaryDirectory() as folder,
        local_cluster(options.workers, options.threads) as cluster,
        Client(cluster) as client,
    ):
        client.register_plugin(serrate.dask.Plugin())  # The one line.

        write_events(Path(folder), options.files, options.events)
        pt = trijet_pt(dak.from_parquet(folder)).compute()
        print(f"{len(pt)} events have three jets; their mean trijet pT is {ak.mean(pt):.2f} GeV")
        for address, report in client.run(serrate.fusion_report).items():
            print(f"Serrate fused {report.operations} operations on {address}")


if __name__ == "__main__":
    main()

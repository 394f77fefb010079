"""A coffea processor that Serrate fuses: the jets beside a Z boson, with systematic variations.

It first writes a ROOT file of made-up events in the layout of NanoAOD.

    pip install '.[coffea,dask]'
    python examples/coffea/dimuons.py --executor futures
"""

import argparse
import contextlib
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import awkward as ak
import hist
import numpy as np
import uproot
from coffea import processor
from coffea.analysis_tools import PackedSelection, Weights
from coffea.nanoevents import NanoAODSchema
from correctionlib import schemav2

import serrate

Z_MASS = 91.19
BASKET_EVENTS = 10_000


class Schema(NanoAODSchema):
    warn_missing_crossrefs = False


def made_up_events(count: int, random: np.random.Generator) -> dict[str, Any]:
    def particles(counts: Any, least_pt: float, mass: float) -> dict[str, Any]:
        size = counts.sum()
        columns = {
            "pt": least_pt + random.exponential(30, size),
            "eta": random.normal(0, 1.3, size),
            "phi": random.uniform(-np.pi, np.pi, size),
            "mass": np.full(size, mass),
        }
        return {name: x.astype(np.float32) for name, x in columns.items()}

    jet_counts, muon_counts = random.poisson(4, count), random.poisson(1.5, count)
    muons = particles(muon_counts, 5, 0.106)
    muons["charge"] = random.choice(np.array([-1, 1], np.int32), muon_counts.sum())
    muons["jetIdx"] = random.integers(-1, np.repeat(jet_counts, muon_counts), dtype=np.int32)
    return {
        "Jet": ak.unflatten(ak.zip(particles(jet_counts, 15, 8)), jet_counts),
        "Muon": ak.unflatten(ak.zip(muons), muon_counts),
        "genWeight": random.normal(1, 0.1, count).astype(np.float32),
        **dict.fromkeys(("run", "luminosityBlock"), np.ones(count, np.uint32)),
        "event": np.arange(count, dtype=np.uint64),
    }


def write_events(path: Path, count: int) -> None:
    random = np.random.default_rng(0)
    with uproot.recreate(path) as file:
        for start in range(0, count, BASKET_EVENTS):
            batch = made_up_events(min(BASKET_EVENTS, count - start), random)
            if start == 0:
                file.mktree("Events", {name: ak.type(x).content for name, x in batch.items()})
            file["Events"].extend(batch)


def muon_efficiency() -> Any:
    bins = schemav2.Binning(
        nodetype="binning",
        input="pt",
        edges=[0, 30, 60, 120],
        content=[0.93, 0.97, 1],
        flow="clamp",
    )
    pt, factor = (schemav2.Variable(name=name, type="real") for name in ("pt", "factor"))
    return schemav2.Correction(name="id", version=1, inputs=[pt], output=factor, data=bins)


class Dimuons(processor.ProcessorABC):
    @serrate.fuse  # The one line.
    def process(self, events: Any) -> dict[str, hist.Hist]:
        axes = hist.Hist.new.StrCat([], name="variation", growth=True).Reg(40, 0, 400, name="x")
        out = {name: axes.Weight() for name in ("z_pt", "ht", "dijet_mass")}

        muons = events.Muon[(events.Muon.pt > 15) & (abs(events.Muon.eta) < 2.4)]
        muons = muons[ak.fill_none(muons.matched_jet.pt < 3 * muons.pt, True)]
        first, second = ak.unzip(ak.combinations(muons, 2))
        pairs = (first + second)[first.charge != second.charge]
        z = ak.firsts(pairs[ak.argmin(abs(pairs.mass - Z_MASS), axis=1, keepdims=True)])

        weights = Weights(len(events))
        weights.add("generator", events.genWeight)
        factors = ak.prod(muon_efficiency().to_evaluator().evaluate(muons.pt), axis=1)
        weights.add("muons", factors, factors * 1.02, factors * 0.98)

        for variation, scale in ("nominal", 1), ("jes_up", 1.03), ("jes_down", 0.97):
            jets = ak.with_field(events.Jet, events.Jet.pt * scale, "pt")
            jets = jets[(jets.pt > 30) & ak.all(jets.metric_table(muons) > 0.4, axis=2)]
            jets = jets[ak.argsort(jets.pt, ascending=False)]

            selection = PackedSelection()
            selection.add("z", ak.fill_none(abs(z.mass - Z_MASS) < 15, False))
            selection.add("two_jets", ak.num(jets) >= 2)
            cut = selection.all("z", "two_jets")
            leading = jets[cut][:, 0] + jets[cut][:, 1]
            values = {"z_pt": z.pt[cut], "ht": ak.sum(jets.pt, axis=1)[cut]}
            for modifier in [None, *sorted(weights.variations)] if scale == 1 else [None]:
                weight = weights.weight(modifier)[cut]
                for name, x in (values | {"dijet_mass": leading.mass}).items():
                    out[name].fill(variation=modifier or variation, x=x, weight=weight)
        return out

    def postprocess(self, accumulator: Any) -> None:
        pass


@contextlib.contextmanager
def executor_named(name: str, workers: int) -> Iterator[Any]:
    if name == "iterative":
        yield processor.IterativeExecutor()
    elif name == "futures":
        yield processor.FuturesExecutor(workers=workers)
    else:
        from distributed import Client

        on_loopback = {"host": "127.0.0.1", "dashboard_address": None}
        with Client(n_workers=workers, threads_per_worker=1, **on_loopback) as client:
            yield processor.DaskExecutor(client=client)


def main() -> None:
    parser = argparse.ArgumentParser(description="A fused coffea processor on made-up events.")
    parser.add_argument("--executor", choices=["iterative", "futures", "dask"], default="iterative")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--events", type=int, default=400_000)
    parser.add_argument("--chunk", type=int, default=100_000, help="events at a time")
    options = parser.parse_args()

    with (
        tempfile.TemporaryDirectory() as folder,
        executor_named(options.executor, options.workers) as executor,
    ):
        write_events(path := Path(folder, "events.root"), options.events)
        runner = processor.Runner(executor, chunksize=options.chunk, schema=Schema)
        start = time.perf_counter()
        out = runner({"made up": [str(path)]}, processor_instance=Dimuons(), treename="Events")
        seconds = time.perf_counter() - start
    for name, histogram in out.items():
        counts = histogram["nominal", :].values()
        mean = np.average(histogram.axes["x"].centers, weights=counts)
        print(f"{name:10}  {counts.sum():10.1f} events, with a mean of {mean:.2f} GeV")
    print(f"{options.events} events took {seconds:.2f} s")


if __name__ == "__main__":
    main()

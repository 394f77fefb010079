"""The ADL queries as a coffea user writes them: with NanoEvents, vector's methods and hist."""

import warnings
from pathlib import Path

import awkward as ak
import hist
import numpy as np
import uproot
from coffea.nanoevents import NanoAODSchema, NanoEventsFactory

NanoAODSchema.warn_missing_crossrefs = False
warnings.filterwarnings("ignore", category=RuntimeWarning)  # Of the masses of rounded vectors.

BASKET_EVENTS = 10_000


def write(events: ak.Array, path: Path) -> None:
    """A ROOT file like NanoAOD's, compressed with zlib."""
    branches = {name: events[name] for name in ("Jet", "Electron", "Muon")}
    branches |= {f"MET_{field}": events.MET[field] for field in events.MET.fields}
    branches |= dict.fromkeys(("run", "luminosityBlock"), np.ones(len(events), np.uint32))
    branches["event"] = np.arange(len(events), dtype=np.uint64)
    with uproot.recreate(path, compression=uproot.ZLIB(1)) as file:
        tree = file.mktree("Events", {name: ak.type(x).content for name, x in branches.items()})
        for start in range(0, len(events), BASKET_EVENTS):
            tree.extend({name: x[start : start + BASKET_EVENTS] for name, x in branches.items()})


def read(path: Path, mode: str) -> ak.Array:
    files = {str(path): "Events"}
    return NanoEventsFactory.from_root(files, schemaclass=NanoAODSchema, mode=mode).events()


def filled(values: ak.Array, low: float = 0, high: float = 200) -> hist.Hist:
    return hist.Hist.new.Reg(100, low, high).Double().fill(values)


def q3(events: ak.Array) -> list[hist.Hist]:
    central = events.Jet[abs(events.Jet.eta) < 1]
    return [filled(ak.flatten(central.pt))]


def q4(events: ak.Array) -> list[hist.Hist]:
    hard = events.Jet[events.Jet.pt > 40]
    return [filled(events[ak.num(hard) >= 2].MET.pt)]


def q5(events: ak.Array) -> list[hist.Hist]:
    first, second = ak.unzip(ak.combinations(events.Muon, 2))
    both = first + second
    mass = both.mass
    return [filled(events.MET.pt[ak.any((both.charge == 0) & (mass > 60) & (mass < 120), axis=1)])]


def q6(events: ak.Array) -> list[hist.Hist]:
    jets = events.Jet[ak.num(events.Jet) >= 3]
    triples = ak.combinations(jets, 3, fields=["a", "b", "c"])
    triples["system"] = triples.a + triples.b + triples.c
    best = ak.firsts(triples[ak.argmin(abs(triples.system.mass - 172.5), axis=1, keepdims=True)])
    tag = np.maximum(np.maximum(best.a.btagCSVV2, best.b.btagCSVV2), best.c.btagCSVV2)
    return [filled(ak.drop_none(best.system.pt)), filled(ak.drop_none(tag), 0, 1)]


def leptons_of(events: ak.Array) -> ak.Array:
    def slim(particles: ak.Array, code: int) -> ak.Array:
        fields = {k: particles[k] for k in ("pt", "eta", "phi", "mass", "charge")}
        fields["code"] = -code * particles.charge
        return ak.zip(fields, with_name="PtEtaPhiMCandidate", behavior=particles.behavior)

    return ak.concatenate([slim(events.Electron, 11), slim(events.Muon, 13)], axis=1)


def q7(events: ak.Array) -> list[hist.Hist]:
    leptons, jets = leptons_of(events), events.Jet[events.Jet.pt > 30]
    _, distance = jets.nearest(leptons[leptons.pt > 10], return_metric=True)
    return [filled(ak.sum(jets.pt[ak.fill_none(distance >= 0.4, True)], axis=1))]


def q8(events: ak.Array) -> list[hist.Hist]:
    leptons = leptons_of(events)
    enough = ak.num(leptons) >= 3
    leptons, met = leptons[enough], events.MET[enough]
    pairs = ak.argcombinations(leptons, 2, fields=["i", "j"])
    pairs = pairs[leptons[pairs.i].code + leptons[pairs.j].code == 0]
    off_peak = abs((leptons[pairs.i] + leptons[pairs.j]).mass - 91.2)
    z = ak.firsts(pairs[ak.argmin(off_peak, axis=1, keepdims=True)])
    slot = ak.local_index(leptons)
    rest = leptons[(slot != z.i) & (slot != z.j)]
    lead = ak.firsts(rest[ak.argmax(rest.pt, axis=1, keepdims=True)])
    return [filled(ak.drop_none(np.sqrt(2 * lead.pt * met.pt * (1 - np.cos(met.delta_phi(lead))))))]


QUERIES = {"Q3": q3, "Q4": q4, "Q5": q5, "Q6": q6, "Q7": q7, "Q8": q8}

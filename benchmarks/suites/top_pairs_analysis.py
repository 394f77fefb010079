"""A lepton+jets measurement of top pairs, in the manner of the Analysis Grand Challenge.

It makes five passes that move the jets, and has ten variations of the weights on the nominal one.
On CUDA the scale factors and the histograms stay on the host, as they do for users.
"""

import functools
from collections.abc import Iterator
from pathlib import Path

import awkward as ak
import hist
import numpy as np
import vector

from benchmarks.suites import events as drawn

vector.register_awkward()

# Looser than CMS's cuts, so that more than a handful of a small sample's events pass.
JET_PT, JET_ETA, LEPTON_PT, LEPTON_ETA, BTAG = 17.0, 4.0, 10.0, 2.5, 0.3
PT_EDGES = np.array([0, 30, 50, 100, 200], np.float32)
PT_SCALE = np.array([0.94, 0.97, 0.99, 1.0, 1.01])


@functools.lru_cache(1)
def load(path: Path, backend: str) -> ak.Array:
    events, random = drawn.load(path, rough=True), np.random.default_rng(1)
    counts = ak.num(events.Jet)
    noise = random.standard_normal(ak.sum(counts), np.float32)
    events["Jet", "noise"] = ak.unflatten(noise, counts)
    for name in events.fields:
        events[name] = ak.with_name(events[name], "Momentum2D" if name == "MET" else "Momentum4D")
    events["weight"] = random.normal(1, 0.1, len(events))
    return ak.to_backend(ak.to_packed(events), backend)


def shifted(jets: ak.Array, met: ak.Array, variation: str) -> tuple[ak.Array, ak.Array]:
    """The jets with their energy varied, and the missing momentum that makes up for it."""
    if variation == "nominal":
        return jets, met
    sign = 1 if variation.endswith("up") else -1
    if variation.startswith("jes"):
        factor = 1 + sign * (0.02 + 0.01 * abs(jets.eta))
    else:
        factor = 1 + sign * 0.05 * jets.noise
    moved = ak.with_field(ak.with_field(jets, jets.pt * factor, "pt"), jets.mass * factor, "mass")
    px = met.px - ak.sum(moved.px - jets.px, axis=1)
    py = met.py - ak.sum(moved.py - jets.py, axis=1)
    return moved, ak.zip(
        {"pt": np.hypot(px, py), "phi": np.arctan2(py, px)}, with_name="Momentum2D"
    )


def tag_weight(jets: ak.Array) -> ak.Array:
    """The product of a binned scale factor over the jets: flatten, look up, unflatten."""
    place = np.searchsorted(PT_EDGES, ak.to_numpy(ak.flatten(jets.pt)), side="right") - 1
    factors = ak.to_backend(PT_SCALE[place], ak.backend(jets))
    return ak.prod(ak.unflatten(factors, ak.num(jets)), axis=1)


def weights(base: ak.Array, jets: ak.Array, variation: str) -> Iterator[tuple[str, ak.Array]]:
    central = base * tag_weight(jets)
    yield variation, central
    if variation == "nominal":
        for direction, sign in (("up", 1), ("down", -1)):
            yield f"scale_{direction}", central * (1 + sign * 0.025)
            for rank in range(4):
                yield f"btag{rank}_{direction}", central * (1 + sign * 0.0015 * jets.pt[:, rank])


def top_mass(jets: ak.Array) -> ak.Array:
    """The mass of the hardest three-jet system that has a tagged jet."""
    triples = ak.combinations(jets, 3, fields=["a", "b", "c"])
    system = triples.a + triples.b + triples.c
    tagged = (
        np.maximum(triples.a.btagCSVV2, np.maximum(triples.b.btagCSVV2, triples.c.btagCSVV2)) > BTAG
    )
    system = system[tagged]
    return ak.flatten(system[ak.argmax(system.pt, axis=1, keepdims=True)].mass)


def analyse(events: ak.Array) -> list[hist.Hist]:
    out = {
        name: hist.Hist.new.StrCat([], name="variation", growth=True)
        .Reg(25, 0, top, name="x")
        .Weight()
        for name, top in (
            ("ht_4j1b", 550),
            ("mtop_4j2b", 550),
            ("mtw_4j1b", 200),
            ("mtw_4j2b", 200),
        )
    }
    leptons = ak.concatenate([events.Electron, events.Muon], axis=1)
    leptons = leptons[(leptons.pt > LEPTON_PT) & (abs(leptons.eta) < LEPTON_ETA)]
    one_lepton = ak.num(leptons) == 1
    for variation in ("nominal", "jes_up", "jes_down", "jer_up", "jer_down"):
        jets, met = shifted(events.Jet, events.MET, variation)
        jets = jets[(jets.pt > JET_PT) & (abs(jets.eta) < JET_ETA)]
        jet, lepton = ak.unzip(ak.cartesian([jets, leptons], nested=True))
        jets = jets[ak.all(jet.deltaR(lepton) > 0.4, axis=2)]
        jets = jets[ak.argsort(jets.pt, axis=1, ascending=False)]
        tags = ak.sum(jets.btagCSVV2 > BTAG, axis=1)
        common = one_lepton & (ak.num(jets) >= 4)
        for region, chosen in (("4j1b", common & (tags == 1)), ("4j2b", common & (tags >= 2))):
            if not ak.any(chosen):
                continue
            kept, missing, lead = jets[chosen], met[chosen], ak.firsts(leptons[chosen])
            values = {
                "mtw": np.sqrt(2 * lead.pt * missing.pt * (1 - np.cos(lead.deltaphi(missing))))
            }
            if region == "4j1b":
                values["ht"] = ak.sum(kept.pt, axis=1)
            else:
                values["mtop"] = top_mass(kept)
            for label, weight in weights(events.weight[chosen], kept, variation):
                for name, x in values.items():
                    out[f"{name}_{region}"].fill(variation=label, x=x, weight=weight)
    return list(out.values())

"""The ADL queries in awkward, for its cpu and cuda backends. Each gives its histogram's values."""

from collections.abc import Callable

import awkward as ak
import numpy as np

TOP_MASS, Z_MASS = 172.5, 91.2


def four_momentum(p: ak.Array, **extra: ak.Array) -> ak.Array:
    x, y, z = p.pt * np.cos(p.phi), p.pt * np.sin(p.phi), p.pt * np.sinh(p.eta)
    t = np.sqrt(p.pt * p.pt + z * z + p.mass * p.mass)
    return ak.zip({"x": x, "y": y, "z": z, "t": t, **extra})


def invariant_mass(first: ak.Array, *rest: ak.Array) -> ak.Array:
    x, y, z, t = (sum((p[k] for p in rest), first[k]) for k in "xyzt")
    return np.sqrt(np.maximum(t * t - x * x - y * y - z * z, 0))


def q1(events: ak.Array) -> ak.Array:
    return events.MET.pt


def q2(events: ak.Array) -> ak.Array:
    return ak.flatten(events.Jet.pt)


def q3(events: ak.Array) -> ak.Array:
    return ak.flatten(events.Jet.pt[abs(events.Jet.eta) < 1])


def q4(events: ak.Array) -> ak.Array:
    return events.MET.pt[ak.sum(events.Jet.pt > 40, axis=1) >= 2]


def q5(events: ak.Array) -> ak.Array:
    muons = four_momentum(events.Muon, charge=events.Muon.charge)
    a, b = ak.unzip(ak.combinations(muons, 2))
    mass = invariant_mass(a, b)
    return events.MET.pt[ak.any((a.charge != b.charge) & (mass > 60) & (mass < 120), axis=1)]


def q6(events: ak.Array) -> ak.Array:
    """Both histograms in one array: every trijet pT, then every b-tag value."""
    jets = events.Jet[ak.num(events.Jet) >= 3]
    triples = ak.combinations(four_momentum(jets, btag=jets.btagCSVV2), 3)
    distance = abs(invariant_mass(*ak.unzip(triples)) - TOP_MASS)
    best = triples[ak.argmin(distance, axis=1, keepdims=True)]
    a, b, c = ak.unzip(ak.flatten(best))
    pt = np.hypot(a.x + b.x + c.x, a.y + b.y + c.y)
    return ak.concatenate([pt, np.maximum(np.maximum(a.btag, b.btag), c.btag)])


def q7(events: ak.Array) -> ak.Array:
    fields = ["pt", "eta", "phi"]
    leptons = ak.concatenate([events.Electron[fields], events.Muon[fields]], axis=1)
    jets = events.Jet[events.Jet.pt > 30]
    jet, lepton = ak.unzip(ak.cartesian([jets, leptons[leptons.pt > 10]], nested=True))
    dphi = (jet.phi - lepton.phi + np.pi) % (2 * np.pi) - np.pi
    isolated = ak.all(np.hypot(jet.eta - lepton.eta, dphi) >= 0.4, axis=2)
    return ak.sum(jets.pt[isolated], axis=1)


def q8(events: ak.Array) -> ak.Array:
    events = events[ak.num(events.Electron) + ak.num(events.Muon) >= 3]
    electrons = ak.with_field(events.Electron, -11 * events.Electron.charge, "id")
    muons = ak.with_field(events.Muon, -13 * events.Muon.charge, "id")
    leptons = ak.concatenate([electrons, muons], axis=1)
    slot = ak.local_index(leptons, axis=1)
    pairs = ak.combinations(four_momentum(leptons, id=leptons.id, slot=slot), 2, fields=["a", "b"])
    pairs = pairs[pairs.a.id == -pairs.b.id]
    keep = ak.num(pairs) > 0
    pairs, leptons, slot, met = pairs[keep], leptons[keep], slot[keep], events.MET[keep]
    distance = abs(invariant_mass(pairs.a, pairs.b) - Z_MASS)
    z = pairs[ak.argmin(distance, axis=1, keepdims=True)][:, 0]
    others = leptons[(slot != z.a.slot) & (slot != z.b.slot)]
    lead = others[ak.argmax(others.pt, axis=1, keepdims=True)][:, 0]
    return np.sqrt(2 * lead.pt * met.pt * (1 - np.cos(lead.phi - met.phi)))


Query = Callable[[ak.Array], ak.Array]
QUERIES: dict[str, Query] = {q.__name__.upper(): q for q in (q1, q2, q3, q4, q5, q6, q7, q8)}

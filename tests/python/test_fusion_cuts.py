"""What plans spare after a tight cut, and what later forces and variations find already made."""

import awkward as ak
import numpy as np
import pytest

import serrate
from programs import trial

ROWS = 10_000


@pytest.fixture(scope="module")
def events():
    rng = np.random.default_rng(0)

    def collection(mean):
        counts = rng.poisson(mean, ROWS)
        fields = {name: rng.random(counts.sum(), np.float32) for name in ("pt", "eta")}
        return ak.unflatten(ak.zip(fields), counts)

    return ak.Array({"jets": collection(4), "muons": collection(1), "met": rng.random(ROWS)})


def analyse(events, see):
    """With several variations, each with forces at cuts that keep few events."""
    for scale in 1, 1.1, 0.9, 1.2:
        leptons = ak.concatenate([events.muons, events.jets[:, :1]], axis=1)
        leptons = leptons[leptons.pt > 0.5]
        jets = ak.with_field(events.jets, events.jets.pt * scale, "pt")
        jets = jets[jets.pt > 0.3]
        jet, lepton = ak.unzip(ak.cartesian([jets, leptons], nested=True))
        jets = jets[ak.all(abs(jet.eta - lepton.eta) > 0.1, axis=2)]
        jets = jets[ak.argsort(jets.pt)]
        pairs = ak.combinations(jets, 2)
        closest = ak.min(np.sin(pairs["0"].eta - pairs["1"].eta), axis=1)
        lead = ak.firsts(leptons)
        two = ak.num(leptons) == 2
        see(two)
        common = two & (ak.num(jets) > 1)
        for cut in common & (ak.sum(jets.eta, axis=1) > 1), common & (events.met > 0.5):
            see(cut)
            for value in closest, lead.pt * events.met, jets.eta, ak.pad_none(jets.pt, 3), pairs:
                see(value[cut])
            see(jets[cut][ak.num(jets[cut]) > 2].pt[:, 2])


def seen(function, events):
    results = []
    function(events, lambda value: results.append(value.tolist()))
    return results


@pytest.mark.parametrize(
    "changes", [{}, {"keep": False}, {"narrowed_share": 0}, {"morsel_rows": 700}], ids=str
)
def test_cuts_change_no_result(fusing, events, changes):
    events = fusing.array(events)
    with trial.switched(fusing.name, **changes):
        fused = seen(serrate.fuse(analyse), events)
    assert trial.alike(fused, seen(analyse, events), not fusing.is_device)


@pytest.mark.parametrize("use", [lambda x, cut: x[cut], lambda x, cut: cut & (x > 1)])
def test_work_on_lists_is_done_after_a_tight_cut(events, use):
    cut = events.met > 0.9
    with serrate.fuse():
        len(events[cut])
        known = events[cut]
        plan = serrate.explain(use(ak.sum(events.jets.pt + 1, axis=1), cut), known.met)
    assert plan.index("picked_items") < plan.index("add")


def test_a_variation_finds_what_an_earlier_one_has_made(events):
    with serrate.fuse():
        for scale in 1, 2:
            muons = events.muons[np.sinh(events.muons.eta) < 1]
            counts = ak.num(muons) * scale
            assert ("sinh" in serrate.explain(counts)) == (scale == 1)
            counts.tolist()


@pytest.mark.parametrize("reducer", [ak.sum, ak.any, ak.all, ak.count_nonzero, ak.max])
def test_counts_of_sorted_items_sort_nothing(reducer):
    rng = np.random.default_rng(0)
    jets = ak.unflatten(ak.zip({k: rng.normal(size=900) for k in "ab"}), np.arange(300) % 3 * 3)

    def counts():
        by_a, by_b = jets[ak.argsort(jets.a)], jets[ak.argsort(jets.b)]
        alone = [by_a.a > by_a.b, ak.where(by_b.a > 0, 2, ak.values_astype(by_b.b * 9, int))]
        mixed = [by_a.a > by_b.a, by_a.a > jets.b, by_a.b > ak.local_index(by_a)]
        return [[reducer(x, axis=1) for x in group] for group in (alone, mixed)]

    expected = counts()
    with serrate.fuse():
        alone, mixed = counts()
        assert "argsort" not in serrate.explain(*alone)
        assert all("argsort" in serrate.explain(x) for x in mixed)
        assert "argsort" in serrate.explain(ak.sum(jets[ak.argsort(jets.a)].b, axis=1))
    assert [x.to_list() for x in alone + mixed] == [x.to_list() for xs in expected for x in xs]

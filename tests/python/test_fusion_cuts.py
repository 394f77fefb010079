"""What plans spare after a tight cut, and what later forces and variations find already made."""

import warnings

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
    "changes",
    [
        {},
        {"keep": False},
        {"narrowed_share": 0},
        {"morsel_rows": 700},
        {"least_preselected_work": 0},
    ],
    ids=str,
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


def isolated_jets(events):
    jets = events.jets[events.jets.pt > 0.2]
    jet, muon = ak.unzip(ak.cartesian([jets, events.muons], nested=True))
    return jets[ak.all(np.hypot(jet.eta - muon.eta, jet.pt) > 0.4, axis=2)]


TERMS = [
    *(f"ak.num(jets) {test}" for test in (">= 5", "> 4", "== 3", "== 0", "> -1", "< 3", "!= 4")),
    "ak.num(jets) >= 4.5",
    "ak.num(jets) > 2**63 - 1",
    "ak.sum(jets.eta > 0.3, axis=1) >= 4",
    "ak.count_nonzero(jets.eta > 0.3, axis=1) == 2",
    "ak.sum(ak.values_astype(jets.eta * 9, int), axis=1) > 12",
    "ak.num(ak.combinations(jets, 2)) >= 6",
    "ak.num(ak.pad_none(jets, 6)) >= 6",
    "ak.firsts(jets).pt > 0.5",
    "ak.num(events.muons[events.muons.pt > 0.5]) == 1",
    "(ak.num(jets) >= 6) | (events.met > 0.9)",
    "~(ak.num(jets) >= 5)",
    "events.met > 0.7",
    "trigger",
]


@pytest.mark.parametrize("seed", range(8))
def test_preselections_change_no_result(events, seed):
    rng = np.random.default_rng(seed)
    trigger = ak.Array(rng.random(ROWS) < 0.6)

    def draw(depth):
        if depth == 0 or rng.random() < 0.25:
            return f"({rng.choice(TERMS)})"
        return f"({draw(depth - 1)} & {draw(depth - 1)})"

    def results(cuts):
        names = globals() | {"events": events, "jets": isolated_jets(events), "trigger": trigger}
        masks = [eval(cut, names) for cut in cuts]
        return events.met[masks[0]].tolist(), masks[1].tolist(), (masks[0] & masks[2]).tolist()

    for _ in range(10):
        cuts = draw(2), draw(2), draw(0)
        with trial.switched(least_preselected_work=0, morsel_rows=700 * (seed % 2)):
            assert serrate.fuse(results)(cuts) == results(cuts), cuts


@pytest.mark.parametrize("cheap", ["ak.num(jets) >= 7", "events.met > 0.9"])
def test_a_costly_cut_is_made_only_for_events_that_pass_a_cheap_one(events, cheap):
    """The logarithm would warn of the others."""
    jets = events.jets
    fails = ak.broadcast_arrays(~eval(cheap), jets.pt)[0]
    events = ak.with_field(events, ak.with_field(jets, ak.where(fails, -1, jets.pt), "pt"), "jets")

    @serrate.fuse
    def count():
        pairs = ak.combinations(events.jets, 2)
        product = ak.sum(np.log(pairs["0"].pt) * np.sin(pairs["1"].eta), axis=1)
        jets = events.jets[events.jets.eta > 0.1]
        return ak.sum((product < -1) & eval(cheap, {"ak": ak, "events": events, "jets": jets}))

    with trial.switched(least_preselected_work=np.inf), pytest.warns(RuntimeWarning):
        expected = count()
    with trial.switched(least_preselected_work=0), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert count() == expected > 0
    assert not caught


def test_a_mask_that_is_used_over_and_over_is_looked_at_once(events):
    expected = (ak.num(isolated_jets(events)) >= 5).tolist()
    with trial.switched(least_preselected_work=0), serrate.fuse():
        mask = ak.num(isolated_jets(events)) >= 5
        for _ in range(80):
            mask = mask & mask
        assert mask.tolist() == expected

"""The methods of the package vector, and users' own behaviours, are fused."""

import itertools

import awkward as ak
import numpy as np
import pytest

import serrate
from programs.drafting import describe
from programs.trial import alike

COUNTS = [2, 0, 3, 1]
SYSTEMS = list(itertools.product(["px py", "pt phi"], ["pz", "theta", "eta"], ["energy", "mass"]))
RANGES = {"pt": (20, 50), "theta": (0.5, 2.5), "energy": (300, 400), "mass": (1, 9)}

METHODS = """
a + b, a - b, -a, a * 2, a / 3, abs(a), a == b
a.px, a.py, a.pz, a.pt, a.p, a.eta, a.phi, a.theta, a.energy, a.mass, a.rapidity, a.beta
a.deltaR(b), a.deltaphi(b), a.deltaeta(b), a.deltaangle(b), a.dot(b), a.isclose(b)
a.boost(b), a.boostCM_of(b), a.boostZ(beta=0.5), a.rotateZ(0.25), a.to_3D().cross(b.to_3D())
a.to_xyzt(), a.to_ptphietamass(), a.to_2D().unit()
(a + b + a).mass, a + ak.firsts(b), ak.firsts(a).deltaR(b)
""".strip().splitlines()


def momenta(system, seed, dtype):
    vector = pytest.importorskip("vector")
    random = np.random.default_rng(seed)
    names = " ".join(system).split()
    columns = {x: random.uniform(*RANGES.get(x, (-3, 3)), sum(COUNTS)).astype(dtype) for x in names}
    return vector.zip({name: ak.unflatten(x, COUNTS) for name, x in columns.items()})


def check(fusing, expression, names):
    for _ in range(2):  # The second time repeats what the first has recorded.
        with serrate.fuse():
            fused = eval(expression, names)
        assert alike(describe(fused), describe(eval(expression, names)), not fusing.is_device)
    report = serrate.fusion_report(reset=True)
    assert report.operations > 0
    assert not [place.reason for place in report.places if place.fell_back], expression


@pytest.mark.parametrize("number", range(len(SYSTEMS)))
def test_each_system_of_coordinates(fusing, number):
    a = momenta(SYSTEMS[number], 1, np.float32)
    b = momenta(SYSTEMS[5 * number % len(SYSTEMS)], 2, np.float64 if number % 2 else np.float32)
    for expression in METHODS:
        check(fusing, expression, {"ak": ak, "a": fusing.array(a), "b": fusing.array(b)})


class Points(ak.Array):
    @property
    def radius(self):
        return np.hypot(self.x, self.y)


def point(x, y):
    return ak.zip({"x": x, "y": y}, with_name="Point", behavior=BEHAVIOR)


BEHAVIOR = {
    ("*", "Point"): Points,
    (np.add, "Point", "Point"): lambda a, b: point(a.x + b.x, a.y + b.y),
    (np.multiply, "Point", int): lambda a, factor: point(a.x * factor, a.y * factor),
    (np.absolute, "Point"): lambda a: a.radius,
    (ak.sum, "Point"): lambda a, _: point(ak.sum(a.x, axis=-1), ak.sum(a.y, axis=-1)),
}


@pytest.mark.parametrize(
    "expression", ["(p + p * 2).radius", "abs(p + ak.firsts(p))", "ak.sum(p, axis=1).radius"]
)
def test_a_behaviour_of_the_users(fusing, expression):
    lists = ak.unflatten(np.arange(6.0), COUNTS)
    check(fusing, expression, {"ak": ak, "p": fusing.array(point(lists, lists + 1))})

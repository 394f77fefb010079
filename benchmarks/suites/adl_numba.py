"""Q5 to Q7 as one fused Numba loop each, in float32, with the formulas of examples/adl."""

from collections.abc import Callable
from pathlib import Path

import numba
import numpy as np

from benchmarks.suites.events import columns

F = np.float32
Floats = np.ndarray
Offsets = np.ndarray
Particles = tuple[Offsets, Floats, Floats, Floats, Floats, np.ndarray]
fused = numba.njit(error_model="numpy")
inlined = numba.njit(error_model="numpy", inline="always")


@inlined
def store_momenta(p: Floats, particles: Particles, start: int, size: int) -> None:
    _, pt, eta, phi, mass, _ = particles
    for k in range(size):
        i = np.uint64(start + k)
        e = np.exp(eta[i])
        z = pt[i] * (e - F(1) / e) / F(2)
        p[k, 0], p[k, 1], p[k, 2] = pt[i] * np.cos(phi[i]), pt[i] * np.sin(phi[i]), z
        p[k, 3] = np.sqrt(pt[i] * pt[i] + z * z + mass[i] * mass[i])


@inlined
def mass_of(x: F, y: F, z: F, t: F) -> F:
    return np.sqrt(max(t * t - x * x - y * y - z * z, F(0)))


@fused
def q5(met: Floats, muons: Particles, longest: int) -> Floats:
    offsets, charge = muons[0], muons[5]
    out, count, p = np.empty(len(met), F), 0, np.empty((longest, 4), F)
    for event in range(len(met)):
        start, size = offsets[event], offsets[event + 1] - offsets[event]
        if size < 2:
            continue
        store_momenta(p, muons, start, size)
        found = False
        for a in range(size):
            for b in range(a + 1, size):
                if not found and charge[start + a] != charge[start + b]:
                    x, y = p[a, 0] + p[b, 0], p[a, 1] + p[b, 1]
                    found = F(60) < mass_of(x, y, p[a, 2] + p[b, 2], p[a, 3] + p[b, 3]) < F(120)
        out[count] = met[event]
        count += found
    return out[:count]


@fused
def q6(jets: Particles, longest: int) -> Floats:
    offsets, btag = jets[0], jets[5]
    out, count, p = np.empty((2, len(offsets) - 1), F), 0, np.empty((longest, 4), F)
    for event in range(len(offsets) - 1):
        start, size = offsets[event], offsets[event + 1] - offsets[event]
        if size < 3:
            continue
        store_momenta(p, jets, start, size)
        best, i, j, k = F(np.inf), 0, 1, 2
        for a in range(size):
            for b in range(a + 1, size):
                x, y = p[a, 0] + p[b, 0], p[a, 1] + p[b, 1]
                z, t = p[a, 2] + p[b, 2], p[a, 3] + p[b, 3]
                for c in range(b + 1, size):
                    mass = mass_of(x + p[c, 0], y + p[c, 1], z + p[c, 2], t + p[c, 3])
                    if abs(mass - F(172.5)) < best:
                        best, i, j, k = abs(mass - F(172.5)), a, b, c
        x, y = p[i, 0] + p[j, 0] + p[k, 0], p[i, 1] + p[j, 1] + p[k, 1]
        out[0, count] = np.sqrt(x * x + y * y)
        out[1, count] = max(btag[start + i], btag[start + j], btag[start + k])
        count += 1
    return np.concatenate((out[0, :count], out[1, :count]))


@inlined
def isolated(jet_eta: F, jet_phi: F, leptons: Particles, event: int) -> bool:
    offsets, pt, eta, phi, _, _ = leptons
    clear = True
    for i in range(np.uint64(offsets[event]), np.uint64(offsets[event + 1])):
        gap, turn = jet_eta - eta[i], jet_phi - phi[i]
        turn -= F(2 * np.pi) * np.floor(turn / F(2 * np.pi) + F(0.5))
        clear &= not (pt[i] > F(10) and gap * gap + turn * turn < F(0.4) * F(0.4))
    return clear


@fused
def q7(jets: Particles, electrons: Particles, muons: Particles) -> Floats:
    offsets, pt, eta, phi, _, _ = jets
    out = np.empty(len(offsets) - 1, F)
    for event in range(len(out)):
        total = F(0)
        for i in range(np.uint64(offsets[event]), np.uint64(offsets[event + 1])):
            if pt[i] > F(30):
                clear = isolated(eta[i], phi[i], electrons, event)
                if clear & isolated(eta[i], phi[i], muons, event):
                    total += pt[i]
        out[event] = total
    return out


def queries(path: Path) -> dict[str, Callable[[], Floats]]:
    groups = columns(path)

    def particles(name: str, last: str) -> Particles:
        offsets, fields = groups[name]
        return offsets, fields["pt"], fields["eta"], fields["phi"], fields["mass"], fields[last]

    jets, met = particles("Jet", "btagCSVV2"), groups["MET"][1]["pt"]
    electrons, muons = particles("Electron", "charge"), particles("Muon", "charge")
    longest = int(max(np.diff(jets[0]).max(), np.diff(muons[0]).max()))
    return {
        "Q5": lambda: q5(met, muons, longest),
        "Q6": lambda: q6(jets, longest),
        "Q7": lambda: q7(jets, electrons, muons),
    }

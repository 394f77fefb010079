"""Runs a drafted program in a scope, and says how it differs, if it does."""

import contextlib
import dataclasses
import importlib
import math
import random
import re
import traceback
from unittest import mock

import serrate
from programs import drafting
from serrate.fusion import settings

PASSES = "share", "compose", "sink", "hoist", "compact", "keep"

VARIANTS = {
    "default": {},
    **{f"no-{name}": {name: False} for name in PASSES},
    **{f"morsels-of-{rows}": {"morsel_rows": rows} for rows in (1, 2, 3)},
    "always-narrow": {"narrowed_share": 2, "least_preselected_work": 0},
    "always-narrow-in-morsels": {"narrowed_share": 2, "morsel_rows": 2},
}

SIGN_OF_REMAINDER = re.compile(" % .*(arctan2|copysign|signbit)")
"""A device's remainder is CuPy's, whose zeros are positive. NumPy is no oracle for that."""


@contextlib.contextmanager
def switched(backend="cpu", **changes):
    """The backend "device-on-host" is the cpu's, with plans that run as on a GPU."""
    if backend == "device-on-host":
        changes["device_on_host"] = importlib.import_module("_serrate_harness")
    with mock.patch.object(settings, "current", dataclasses.replace(settings.current, **changes)):
        yield


def alike(fused, unfused, is_exact):
    if isinstance(unfused, dict):
        return isinstance(fused, dict) and alike(
            list(fused.items()), list(unfused.items()), is_exact
        )
    if isinstance(unfused, list | tuple):
        has_form = type(fused) is type(unfused) and len(fused) == len(unfused)
        return has_form and all(alike(*pair, is_exact) for pair in zip(fused, unfused, strict=True))
    if repr(fused) == repr(unfused):
        return True
    is_float = type(fused) is type(unfused) is float
    return is_float and not is_exact and math.isclose(fused, unfused, rel_tol=1e-4, abs_tol=1e-5)


def run(program, seed, backend):
    machine = drafting.Machine(seed, backend)
    with serrate.fuse():
        for statement in program.statements:
            machine.run(statement)
    return machine.seen + [drafting.describe(array) for array in machine.arrays().values()]


def fault(seed, backend="cpu", variants=None):
    """A report, unless the seed's program does the same in those variants, or in two drawn."""
    array_backend = "cuda" if backend == "cuda" else "cpu"
    avoided = SIGN_OF_REMAINDER if backend == "device-on-host" else None
    program = drafting.draft(seed, array_backend, avoided=avoided)
    for variant in variants or ["default", random.Random(seed).choice(list(VARIANTS))]:
        try:
            with switched(backend, **VARIANTS[variant]):
                results = run(program, seed, array_backend)
        except Exception:
            difference = traceback.format_exc(limit=-4)
        else:
            pairs = enumerate(zip(results, program.results, strict=False))
            wrong = [
                f"result {k}:\n  fused   {a}\n  unfused {b}"
                for k, (a, b) in pairs
                if not alike(a, b, backend == "cpu")
            ]
            if not wrong and len(results) == len(program.results):
                continue
            difference = wrong[0] if wrong else "the results differ in number"
        inputs = (
            f"{name} = {array.to_list()}  # {array.type}"
            for name, array in drafting.inputs(seed, "cpu").items()
        )
        return "\n".join([f"seed {seed}, {variant}:", *inputs, *program.statements, difference])
    return None

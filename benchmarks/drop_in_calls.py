"""What a kernel call on ten items costs, lookup included, where awkward makes it."""

import time
from collections.abc import Callable
from typing import Any
from unittest import mock

import awkward as ak
from awkward._backends.numpy import NumpyBackend

import serrate

TURNS, ROUNDS = 10, 20


def use_kernels(lists: ak.Array) -> None:
    for operation in ak.sum, ak.max, ak.argmin, ak.any, ak.sort, ak.argsort, ak.local_index:
        operation(lists, axis=1)
    ak.sum(lists, axis=0)
    ak.combinations(lists, 2)
    ak.concatenate([lists[lists > 4], lists[:, 1:]], axis=1)
    ak.drop_none(ak.pad_none(lists, 3))
    ak.combinations(ak.to_regular(ak.pad_none(lists, 2, clip=True)), 2)
    ak.flatten(ak.concatenate([lists[:2], ak.singletons(lists[2:], axis=1)]))


def note_best(best: dict[str, float], lists: ak.Array) -> None:
    look_up = NumpyBackend.__getitem__

    def timed(backend: NumpyBackend, key: tuple[Any, ...]) -> Callable[..., object]:
        def call(*arguments: object) -> object:
            start = time.perf_counter()
            outcome = look_up(backend, key)(*arguments)
            seconds = time.perf_counter() - start
            best[key[0]] = min(seconds, best.get(key[0], seconds))
            return outcome

        return call

    with mock.patch.object(NumpyBackend, "__getitem__", timed):
        for _ in range(ROUNDS):
            use_kernels(lists)


def measure() -> tuple[dict[str, float], dict[str, float]]:
    """The best seconds by kernel: of awkward-cpp, and of Serrate."""
    lists = ak.Array([[3.0, 1.0, 2.0], [], [5.0, 4.0], [9.0, 7.0, 8.0, 6.0], [0.0]])
    plain: dict[str, float] = {}
    ours: dict[str, float] = {}
    for _ in range(TURNS):
        note_best(plain, lists)
        with serrate.enabled():
            note_best(ours, lists)
    return plain, ours

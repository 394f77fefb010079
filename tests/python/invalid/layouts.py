"""Seeded layouts in which one node is invalid, each with the valid layout that it came from."""

import random

import awkward as ak
import numpy as np
from awkward import contents

OFFSET_TYPES = np.int64, np.int64, np.int32, np.uint32
SIGNED_TYPES = np.int64, np.int32
ITEM_TYPES = np.int64, np.int64, np.float64, np.bool_, np.float32, np.complex128

DIRECT = "list_offset", "list", "regular", "record"
INDIRECT = "indexed", "indexed_option", "byte_masked", "bit_masked", "unmasked", "union"
"""Awkward does not let one of these hold another."""
NODES = (*DIRECT, *INDIRECT, "strings")


class Builder:
    """Makes a chain of nodes. The same seed gives the same layout, but for the spoiled node."""

    def __init__(self, seed, spoiled_depth=None):
        self.random = np.random.default_rng(seed)
        self.harm = random.Random(seed)
        self.spoiled_depth = spoiled_depth
        self.depth = -1
        self.chain = []

    def build(self, chain, length):
        self.chain = chain
        return self.content(length)

    def content(self, length):
        """The next node. It has that length or more, unless its parent is the spoiled one."""
        is_cut = self.spoils(0.2)
        self.depth += 1
        node = getattr(self, self.chain[self.depth])(int(length))
        self.depth -= 1
        return node[: self.harm.choice([0, length // 2, max(length - 1, 0)])] if is_cut else node

    def spoils(self, chance):
        return self.depth == self.spoiled_depth and self.harm.random() < chance

    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def index(self, values, dtype, limit):
        """Valid values reach up to about `limit`."""
        values = np.array(values, np.int64)
        while len(values) and self.spoils(0.5):
            values = self.spoil(values, np.iinfo(dtype), int(limit))
        if len(values) and self.spoils(0.7):
            values = self.spoil(values, np.iinfo(dtype), int(limit))
        return ak.index.Index(values.astype(dtype))

    def spoil(self, values, bounds, limit):
        near = -1, -2, -limit - 1, 0, limit, limit + 1, limit + 70
        far = bounds.min, bounds.max, bounds.max // 2, 2**31, 2**32 + 1, 2**40, -(2**40), 2**61
        wild = self.harm.choice(self.harm.choice([near, far]))
        place = self.harm.choice([0, len(values) - 1, self.harm.randrange(len(values))])
        match self.harm.randrange(9):
            case 0:
                return values[::-1].copy()
            case 1:
                return np.array(self.harm.sample(list(values), len(values)))
            case 2:
                return values[:place]
            case 3:
                values[place:] += wild
            case 4:
                values[:] = wild
            case _:
                values[place] = wild
        return values

    def offsets(self, length):
        sizes = self.pick([self.random.poisson(2, length), np.full(length, 2)])
        if length and self.random.random() < 0.1:
            sizes[self.random.integers(length)] = 150
        return np.cumsum([self.pick([0, 0, 3]), *sizes])

    def numbers(self, length):
        return contents.NumpyArray(
            self.random.integers(2, size=length).astype(self.pick(ITEM_TYPES))
        )

    def strings(self, length):
        offsets = self.offsets(length)
        text = self.random.integers(97, 100, offsets[-1], np.uint8)
        while len(text) and self.spoils(0.5):
            text[self.harm.randrange(len(text))] = self.harm.choice([0, 0x80, 0xC3, 0xF0, 0xFF])
        chars = contents.NumpyArray(text, parameters={"__array__": "char"})
        index = self.index(offsets, self.pick(OFFSET_TYPES), len(text))
        return contents.ListOffsetArray(index, chars, parameters={"__array__": "string"})

    def list_offset(self, length):
        offsets = self.offsets(length)
        index = self.index(offsets, self.pick(OFFSET_TYPES), offsets[-1])
        return contents.ListOffsetArray(index, self.content(offsets[-1] + self.pick([0, 2])))

    def list(self, length):
        offsets, dtype = self.offsets(length), self.pick(OFFSET_TYPES)
        order = self.pick([np.arange(length), self.random.permutation(length)])
        starts, stops = (self.index(offsets[order + k], dtype, offsets[-1]) for k in (0, 1))
        return contents.ListArray(starts, stops, self.content(offsets[-1]))

    def regular(self, length):
        size = self.pick([0, 1, 2, 3])
        content = self.content(size * length + self.pick([0, max(size - 1, 0)]))
        if self.spoils(0.5):
            size = self.harm.choice([-1, 0, size + 1, 2**31, 2**62])
        return contents.RegularArray(content, size, length)

    def record(self, length):
        fields = [self.content(length), self.numbers(length + 1)]
        return contents.RecordArray(fields, ["x", "y"], length + self.spoils(0.3))

    def indexed(self, length):
        index = self.index(self.random.permutation(length), self.pick(OFFSET_TYPES), length)
        return contents.IndexedArray(index, self.content(length))

    def indexed_option(self, length):
        places = np.where(self.random.random(length) < 0.3, -1, self.random.permutation(length))
        index = self.index(places, self.pick(SIGNED_TYPES), length)
        return contents.IndexedOptionArray(index, self.content(length))

    def byte_masked(self, length):
        mask = self.index(self.random.integers(2, size=length), np.int8, 2)
        return contents.ByteMaskedArray(mask, self.content(length), self.pick([True, False]))

    def bit_masked(self, length):
        mask = self.index(self.random.integers(256, size=length // 8 + 1), np.uint8, 256)
        valid_when, lsb_order = self.pick([True, False]), self.pick([True, False])
        return contents.BitMaskedArray(mask, self.content(length), valid_when, length, lsb_order)

    def unmasked(self, length):
        return contents.UnmaskedArray(self.content(length))

    def union(self, length):
        tags = self.index(self.random.integers(2, size=length), np.int8, 2)
        index = self.index(self.random.permutation(length), self.pick(OFFSET_TYPES), length)
        offsets = self.offsets(length)
        tuples = contents.RecordArray([self.numbers(offsets[-1])], None)
        other = contents.ListOffsetArray(self.index(offsets, np.int64, offsets[-1]), tuples)
        return contents.UnionArray(tags, index, [self.content(length), other])


def pair(seed):
    """A spoiled layout, and its valid twin; successive seeds spoil each of `NODES` in turn.

    Raises ValueError or TypeError if a constructor of awkward's notices the fault.
    """
    choices = random.Random(seed)

    def extend(chain, count):
        for _ in range(count):
            chain.append(choices.choice(DIRECT if chain[-1] in INDIRECT else DIRECT + INDIRECT))
        return chain

    spoiled = NODES[seed % len(NODES)]
    chain = extend([spoiled], choices.choice([0, 0, 1, 1, 2]))[::-1]
    depth = len(chain) - 1
    if spoiled != "strings":
        extend(chain, choices.choice([0, 1, 1, 2]))
        chain.append(choices.choice(["numbers"] * 5 + ["strings"]))
    length = choices.choice([1, 2, 5, 5, 9, 9, 40, 300])
    return Builder(seed, depth).build(chain, length), Builder(seed).build(chain, length)

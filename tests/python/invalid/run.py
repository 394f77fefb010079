"""Tries awkward's operations on invalid layouts, with Serrate installed.

Each may give a result or an exception, and a valid call must be right after it. A crash or a hang
ends the process with a traceback; the last line of the output then names the call.
"""

import argparse
import collections
import contextlib
import faulthandler
import random
import resource
import time
import warnings
from pathlib import Path

import awkward as ak
import numpy as np

import layouts
import serrate
from caller_faults import CALLER_FAULTS
from operations import OPERATIONS
from serrate import _extension, _operations, _repairs, _usage

MEMORY_BYTES = 256 << 20
"""Wild offsets ask for huge outputs, which must be refused and not filled."""
CUDA_HOST_BYTES = 2 << 30
"""More, for the driver and for the compiler that CuPy loads."""
HANG_SECONDS = 30
TUNINGS = {}, {"forced": True}, {"forced": True, "portable": True}
POISONS = 0x7F, 0x80, 0x01, 0xFF, 0x00


class Trial:
    def __init__(self, backend, scope):
        self.backend, self.scope = backend, scope
        self.module = _extension.cuda() if backend == "cuda" else _extension.host
        self.outcomes = collections.Counter()
        self.poison = 0
        self.lists = self.array([[3, 1, 2], [], [5, 4]])
        self.poison_outputs(type(self.lists.layout.backend.nplike))
        self.check_next_call()
        self.limit_memory()

    def array(self, data):
        return ak.to_backend(data, self.backend)

    def poison_outputs(self, nplike):
        """So that a slot which no kernel writes is wild, whatever the heap held."""
        allocate = nplike.empty

        def empty(*arguments, **options):
            array = allocate(*arguments, **options)
            if array.size:
                array.reshape(-1).view(np.uint8)[: 1 << 20].fill(self.poison)
            return array

        nplike.empty = empty

    def limit_memory(self):
        room = MEMORY_BYTES
        if self.backend == "cuda":
            import cupy

            cupy.get_default_memory_pool().set_limit(MEMORY_BYTES)
            room += CUDA_HOST_BYTES
        used = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (used + room,) * 2)

    def vary(self, seed):
        self.module.set_tuning(**TUNINGS[seed % len(TUNINGS)])
        self.poison = POISONS[seed % len(POISONS)]

    def check_next_call(self):
        assert ak.sort(self.lists).layout.content.data.tolist() == [1, 2, 3, 4, 5]

    def attempt(self, name, operation, *arguments):
        print(name, flush=True)
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        try:
            with self.scope():
                result = operation(*arguments)
            if isinstance(result, ak.Array):
                ak.to_packed(result)  # Follows the indices that the operation made.
            self.outcomes["results"] += 1
        except Exception as error:
            self.outcomes["exceptions"] += 1
            self.outcomes["stopped at a buffer's end"] += "outside its buffer" in str(error)
        self.check_next_call()

    def try_caller_faults(self):
        for seed in range(len(POISONS)):
            self.vary(seed)
            for name, fault in CALLER_FAULTS.items():
                self.attempt(name, fault, self.array)

    def try_seed(self, seed, count):
        self.vary(seed)
        try:
            invalid, valid = map(self.array, layouts.pair(seed))
        except (TypeError, ValueError):
            self.outcomes["refused layouts"] += 1
            return
        for name in random.Random(seed).sample(list(OPERATIONS), count):
            self.attempt(f"seed {seed}: {name}", OPERATIONS[name], invalid, valid)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--caller-faults", action="store_true", help="try those, and no seeds")
    parser.add_argument("--fuse", action="store_true", help="each within a scope")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=1000, help="how many")
    parser.add_argument("--operations", type=int, default=len(OPERATIONS), help="for each seed")
    parser.add_argument("--seconds", type=float, default=np.inf, help="begin no seed after that")
    options = parser.parse_args()

    deadline = time.monotonic() + options.seconds
    faulthandler.enable()
    warnings.simplefilter("ignore")
    if options.caller_faults:  # The kernels must survive them where no repair fits, too.
        _repairs.needed = tuple
    serrate.install()
    serrate.set_num_threads(2)
    _operations.host.least_items = 1
    trial = Trial(options.backend, serrate.fuse if options.fuse else contextlib.nullcontext)
    if options.caller_faults:
        trial.try_caller_faults()
    else:
        for seed in range(options.first, options.first + options.seeds):
            if time.monotonic() < deadline:
                trial.try_seed(seed, options.operations)
    served = sum(map(bool, _usage.calls(trial.module).values()))
    print(
        {**trial.outcomes, "kernels and operations": served, "runs": serrate.fusion_report().runs}
    )


if __name__ == "__main__":
    main()

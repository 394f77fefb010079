"""The steps that one scope has recorded for one backend, and how they are run."""

import copy
import functools
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from serrate import _extension
from serrate.fusion import float_errors, functions, loading, report, settings, steps
from serrate.fusion.active import unfused
from serrate.fusion.buffers import address_of, is_unloaded, is_virtual
from serrate.fusion.inputs import Entry, Stored
from serrate.fusion.kinds import Shape
from serrate.fusion.memory import Memory
from serrate.fusion.outputs import Export
from serrate.fusion.steps import Column
from serrate.fusion.values import UnfusableError, Value

LEAST_NARROWED_ROWS = 8192
"""On fewer rows, to count a cut takes longer than the steps that it might spare."""


class Check(NamedTuple):
    """The steps of one operation that fail on bad data."""

    columns: list[Column]
    replay: Callable[[], object]
    """Runs the operation unfused, so that it raises awkward's error."""


class Recording:
    def __init__(self, backend: Any) -> None:
        self.backend = backend
        self._settings = current = settings.current
        is_cuda = backend.name == "cuda"
        stand_in = None if is_cuda else current.device_on_host
        self._module = _extension.cuda() if is_cuda else stand_in or _extension.host
        self.is_device = is_cuda or stand_in is not None
        self._library = backend.nplike._module

        self.graph = steps.Graph(current.share)
        self.is_over = False
        """Whether its scope has ended, so that a run need keep nothing for later."""
        self.unwatched_bytes = 0
        """Of the entries since the memory that they hold was last looked at."""
        self.input_bytes = 0
        """Of the largest array that has entered, by which a device limits its memory."""
        self.most_rows = 0
        """Of the arrays that have entered."""
        self.checks: list[Check] = []
        self.required: list[Column] = []
        """The steps that can fail, of the operation that is being lowered."""
        self.reason = "its value is read"
        """Why the next run is needed, for the report."""
        self._has_unloaded = False
        self._one_run = threading.RLock()  # Any thread may read a pending array.
        self.failure: Exception | None = None
        """The latest error of data, which the arrays that depend on it raise again."""

    @functools.cached_property
    def memory(self) -> Memory:
        return Memory(self.graph)

    @functools.cached_property
    def entries(self) -> "weakref.WeakSet[Entry]":
        return weakref.WeakSet()

    def require(self, column: Column) -> None:
        self.required.append(column)

    def prepare_input(self, column: Column) -> None:
        """A virtual buffer is loaded when a plan needs it, and any other at once."""
        if is_unloaded(column.source):
            self._has_unloaded = True
        else:
            self._load(column)

    def has_unloaded_inputs(self) -> bool:
        return self._has_unloaded and bool(self.graph.unloaded())

    def load_what_is_read(self) -> None:
        """Takes note of the virtual buffers that something else has loaded."""
        for column in self.graph.unloaded() if self._has_unloaded else ():
            if not is_unloaded(column.source):
                self._load(column)

    def waits_for_input(self, column: Column) -> bool:
        """Whether a column needs a virtual buffer that nobody has read."""
        if not self._has_unloaded:
            return False
        inputs = (
            [column]
            if column.is_input and not column.has_values
            else steps.unloaded_inputs([column], [], [])
        )
        return any(is_unloaded(x.source) for x in inputs)

    def _load(self, column: Column) -> None:
        source = column.source
        array = source.materialize() if is_virtual(source) or is_unloaded(source) else source
        if not (array.flags.c_contiguous and getattr(array.flags, "aligned", True)):
            array = array.copy()
        column.set_values(array, address_of(array), array.size)

    def length_of(self, domain: Column, *, place: bool = False) -> int:
        """With `place`, the domain can take inputs afterwards."""
        if domain.length is None or (place and not domain.is_placed):
            self.force(placed=[domain] if place else [], measured=[domain])
        assert domain.length is not None
        return domain.length

    def force_column(self, column: Column) -> None:
        if not column.has_values:
            self.force([column])

    def layout_of(self, value: Value, shape: Shape) -> Any:
        export = Export(self, value, shape)
        self.force(export.columns, measured=export.domains)
        return export.layout()

    def entered(
        self, layout: Any, shape: Shape, domain: Column, index: Column | None = None
    ) -> Value:
        """A layout that a plan has made, at some positions or on the rows of a placed domain."""
        entry = Entry(self, layout, is_borrowed=False)
        self.entries.add(entry)
        return Stored(entry, layout, shape, domain, index=index).read()

    def moved_to(self, domain: Column, value: Value, shape: Shape) -> Value:
        """The same rows in another domain, which must have as many. That takes a run."""
        if value.domain is domain:
            return value
        if self.length_of(domain, place=True) != self.length_of(value.domain):
            raise UnfusableError("its arrays differ in length")
        return self.entered(self.layout_of(value, shape), shape, domain)

    def force(
        self,
        wanted: Sequence[Column] = (),
        placed: Sequence[Column] = (),
        measured: Sequence[Column] = (),
    ) -> None:
        """Gives columns their values and domains their lengths, and runs all pending checks."""
        with self._one_run:
            self._force(wanted, placed, measured)

    def _force(
        self, wanted: Sequence[Column], placed: Sequence[Column], measured: Sequence[Column]
    ) -> None:
        checks = self.checks[:]
        del self.checks[: len(checks)]  # The scope's own thread may be adding to them.
        must_run = [column for check in checks for column in check.columns]
        must_run += (domain for domain in measured if domain.length is None)
        for column in wanted:
            if column.is_input:
                if not column.has_values:
                    self._load(column)
                if column.domain.length is None:
                    must_run.append(column.domain)
        wanted = [column for column in wanted if not column.has_values]
        if not (wanted or placed or must_run):
            return
        try:
            failure = self._run(wanted, placed, must_run)
        except BaseException:
            self.checks[:0] = checks
            raise
        if failure is not None:
            raise self._error_among(checks, failure)

    def _run(
        self, wanted: Sequence[Column], placed: Sequence[Column], must_run: Sequence[Column]
    ) -> str | None:
        """Returns what has failed, if something has."""
        if self._has_unloaded:
            unloaded = steps.unloaded_inputs(wanted, placed, must_run)
            unfused(loading.load_branches, [column.source for column in unloaded])
            for column in unloaded:
                self._load(column)
        options, start = self._settings, time.perf_counter()
        narrows = self.most_rows >= LEAST_NARROWED_ROWS or options.narrowed_share > 1
        share = options.narrowed_share if narrows else 0
        keeps = options.keep and not self.is_over
        if share and (cuts := steps.uncounted_cuts(wanted, placed, must_run)):
            self._run_plans([], [], cuts, share)
        if share and not self.is_device:  # A device is done before a further run would begin.
            least_work = options.least_preselected_work
            mask = steps.preselect(wanted, placed, must_run, *functions.logic(), least_work)
            if mask is not None:
                self._run_plans([mask], [], [steps.selection(mask)], share, keeps=keeps)
        failure = self._run_plans(wanted, placed, must_run, share, keeps=keeps)
        seconds, totals = time.perf_counter() - start, report.totals
        totals.runs += 1
        totals.running_seconds += seconds
        if not self.is_over:
            totals.note(self.reason, seconds, fell_back=False)
        return failure

    def _run_plans(
        self,
        wanted: Sequence[Column],
        placed: Sequence[Column],
        must_run: Sequence[Column],
        narrowed_share: float,
        *,
        keeps: bool = False,
    ) -> str | None:
        options = self._settings
        passes = narrowed_share, options.compose, options.sink, options.hoist, options.compact
        switches = *passes, options.morsel_rows
        failure, raised, count = self._module.run_plans(
            wanted, placed, must_run, keeps, switches, self._new_bytes, self.input_bytes
        )
        report.totals.steps += count
        for function, exceptions in raised if failure is None else ():
            float_errors.warn("cast" if function == "astype" else function, exceptions)
        return failure

    def _new_bytes(self, count: int) -> Any:
        return self._library.empty(count, np.uint8)

    def _error_among(self, checks: list[Check], failure: str) -> Exception:
        """That of the first operation that fails. Those after it would not have been reached."""
        passing, failing = 0, len(checks) + 1
        while failing - passing > 1:
            middle = (passing + failing) // 2
            columns = [column for check in checks[passing:middle] for column in check.columns]
            passing, failing = (
                (middle, failing) if self._run([], [], columns) is None else (passing, middle)
            )
        if passing < len(checks):
            try:
                checks[passing].replay()
            except Exception as error:
                self.failure = copy.copy(error)  # Without the traceback, which holds arrays.
                return error
        elif self.failure is not None:
            return copy.copy(self.failure)
        return ValueError(
            f"an array has an invalid layout, which ak.validity_error explains ({failure})"
        )

"""The pytest plugin that puts Serrate under one of upstream's suites. run.py loads it."""

import importlib
import re
from collections import Counter
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

import serrate
from kernel_library import KernelLibrary
from known_differences import KnownDifferences
from serrate import _extension, _operations, _usage
from suites import GPU_SUITES, SUITES

RECORDED = "recorded operations"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--suite", choices=list(SUITES))
    parser.addoption("--plain", action="store_true")
    parser.addoption("--failures")


def pytest_configure(config: pytest.Config) -> None:
    if not config.option.plain:
        config.pluginmanager.register(Judge(config, engage(config.option.suite)))
        if is_fused(config):
            config.pluginmanager.register(Scopes())
    if config.option.failures and not hasattr(config, "workerinput"):
        config.pluginmanager.register(FailureList(Path(config.option.failures)))


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    pattern = SUITES[config.option.suite].left_out
    if pattern is None or collection_path.suffix != ".py":
        return None
    return bool(re.search(pattern, collection_path.read_text(encoding="utf-8"))) or None


def is_fused(config: pytest.Config) -> bool:
    return bool(config.option.suite.endswith("-fused"))


def engage(suite: str) -> _extension.Extension:
    """Puts Serrate under the suite, and returns the module that must serve it."""
    module: Any = _extension.host
    if suite == "kernels-reference":
        module.use_reference(True)
    elif suite == "kernels-openmp":
        module = importlib.import_module("_serrate_harness")
    if suite.startswith("kernels-"):
        KernelLibrary(module).install()
    else:
        serrate.install()
        serrate.set_num_threads(2)  # Workers of pytest-xdist have the other cores.
        _operations.host.least_items = 1
    if suite in GPU_SUITES:
        return _extension.cuda()
    module.set_tuning(forced=True)
    return module


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


class Judge:
    """Applies the known differences, and fails a run that bypasses Serrate."""

    def __init__(self, config: pytest.Config, module: _extension.Extension) -> None:
        self._config = config
        self._module = module
        self._known = KnownDifferences.read(fused=is_fused(config))
        self._calls: Counter[str] = Counter()
        self._recorded = 0

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        is_verdict = call.when == "call" or (call.when == "setup" and report.failed)
        if is_verdict and (difference := self._known.find(item.nodeid)):
            difference.judge(report, describe(call.excinfo.value) if call.excinfo else "")
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if difference := self._known.find(collector.nodeid):
            difference.judge(report, str(report.longrepr))
        return report

    def pytest_testnodedown(self, node: Any) -> None:
        self._calls.update(getattr(node, "workeroutput", {}).get("serrate_calls", {}))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._calls.update(_usage.calls(self._module))
        self._calls[RECORDED] += serrate.fusion_report().operations
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["serrate_calls"] = dict(self._calls)
            return
        self._recorded = self._calls.pop(RECORDED)
        if self._was_bypassed() and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _was_bypassed(self) -> bool:
        return self._calls.total() == 0 or (is_fused(self._config) and self._recorded == 0)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        total, kernels = self._calls.total(), sum(map(_extension.is_upstream, +self._calls))
        used = f"{kernels} kernels and {len(+self._calls) - kernels} operations"
        recorded = f", and recorded {self._recorded} operations" if is_fused(self._config) else ""
        verdict = ", so the run fails" if self._was_bypassed() else ""
        terminalreporter.write_line(f"Serrate served {total} calls of {used}{recorded}{verdict}")


class Scopes:
    """Runs each test within a scope."""

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self) -> Generator[None, object, object]:
        with serrate.fuse():
            return (yield)


class FailureList:
    """Appends each failure as it happens, so that a run that is cut short leaves its list."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def pytest_runtest_logreport(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        if not report.failed:
            return
        crash = getattr(report.longrepr, "reprcrash", None)
        text = str(crash) if crash else str(report.longrepr)[-400:]
        with self._path.open("a", encoding="utf-8") as file:
            print(report.nodeid, " ".join(text.split())[:600], sep="\t", file=file)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.pytest_runtest_logreport(report)

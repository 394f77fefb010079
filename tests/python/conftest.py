import os
import subprocess
import sys
import textwrap
import types

import awkward as ak
import pytest

import serrate
from programs import trial
from serrate import _extension, _hooks, _mending, _threads

TUNINGS = {"default": {}, "forced": {"forced": True}, "portable": {"portable": True}}


def module_of(backend):
    if backend == "cpu":
        return _extension.host
    if not _extension.has_cuda():
        pytest.skip("Serrate was built without CUDA")
    if not pytest.importorskip("cupy").cuda.is_available():
        pytest.skip("there is no GPU")
    return _extension.cuda()


class Backend:
    """One of awkward's backends, with Serrate under it."""

    def __init__(self, name):
        self.name = name
        self.module = module_of(name)

    def array(self, data):
        return ak.to_backend(data, self.name)

    def buffer(self, data):
        return self.array(data).layout.data

    def kernel(self, *key):
        return self.array([0]).layout.backend[key]

    def calls(self):
        return sum(self.module.calls().values())


@pytest.fixture(autouse=True)
def restore():
    yield
    serrate.uninstall()
    _mending._passes_once_applied.cache_clear()  # The test may have tampered with awkward.
    serrate.set_num_threads(_threads.default_count())
    for module in _extension.loaded():
        module.set_tuning()


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    backend = Backend(request.param)
    serrate.install()
    return backend


@pytest.fixture
def cuda():
    backend = Backend("cuda")
    serrate.install()
    return backend


@pytest.fixture(params=TUNINGS)
def tuned(request, backend):
    """Each backend in each tuning. The test must reach a kernel."""
    backend.module.set_tuning(**TUNINGS[request.param])
    serrate.set_num_threads(3)
    before = backend.calls()
    yield backend
    assert backend.calls() > before


@pytest.fixture(params=["cpu", "device-on-host", "cuda"])
def fusing(request):
    """Each place where plans run, with Serrate installed and the report of fusion empty."""
    if request.param == "device-on-host":
        pytest.importorskip("_serrate_harness")
    backend = Backend("cuda" if request.param == "cuda" else "cpu")
    serrate.install()
    serrate.fusion_report(reset=True)
    with trial.switched(request.param):
        yield types.SimpleNamespace(
            name=request.param, is_device=request.param != "cpu", array=backend.array
        )


@pytest.fixture
def hooked_parts():
    """Gives all that is in the classes and modules that have hooks."""
    return lambda: [dict(vars(hook.place()[0])) for hook in _hooks.HOOKS]


@pytest.fixture
def run_python():
    """Runs a program in a new process. It must succeed with nothing on stderr; gives its stdout."""

    def run(program, **environment):
        done = subprocess.run(
            [sys.executable, "-W", "ignore::DeprecationWarning", "-c", textwrap.dedent(program)],
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run

"""What makes a run of an upstream suite pass or fail, on a suite of two tests."""

import awkward as ak
import pytest

from known_differences import KnownDifferences
from run import run_suite

KERNEL = "assert ak.sum([[1, 2], [3]], axis=1).tolist() == [3, 3]"
LISTED_ERROR = "raise FileNotFoundError('no dev/generate-kernel-signatures.py')"

RUNS = {
    "the listed error": (KERNEL, LISTED_ERROR, True, "1 passed, 1 xfailed"),
    "another error": (KERNEL, "raise FileNotFoundError('other')", False, "1 failed, 1 passed"),
    "a listed test that passes": (KERNEL, "pass", False, "is listed as a known difference"),
    "an unlisted test that fails": (f"{KERNEL}; {LISTED_ERROR}", LISTED_ERROR, False, "1 failed"),
    "no kernel": ("pass", LISTED_ERROR, False, "Serrate served 0 calls"),
}


@pytest.mark.parametrize(("unlisted", "listed", "passes", "words"), RUNS.values(), ids=RUNS)
def test_the_verdict_on_a_run(tmp_path, capfd, unlisted, listed, passes, words):
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "test_4461_stand_in.py").write_text(
        "import awkward as ak\n"
        f"def test_unlisted(): {unlisted}\n"
        f"def test_nonlocal_ranges_generate_compute_dispatch(): {listed}\n"
    )
    assert run_suite("awkward", tmp_path, ["-n", "1"]) == passes
    assert words in capfd.readouterr().out


@pytest.mark.parametrize(
    ("installed", "applies"),
    [
        (f"awkward=={ak.__version__}", True),
        (f"awkward>{ak.__version__}", False),
        ([f"awkward=={ak.__version__}", "numpy"], True),
        ([f"awkward=={ak.__version__}", "numpy<1"], False),
    ],
)
def test_a_difference_may_be_for_some_releases_alone(installed, applies):
    entry = f"[[difference]]\ntests = ['a']\nreason = ''\nerror = ''\ninstalled = {installed!r}"
    assert (KnownDifferences(entry).find("a") is not None) == applies

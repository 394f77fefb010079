import contextlib
import re

import awkward as ak
import awkward_cpp.cpu_kernels
import numpy as np
import pytest

import serrate
from serrate import _upstream, _versions

LISTS = ak.Array([[1, 2, 3], [], [4, 5]])


def calls_for_a_sum():
    before = serrate.stats()["awkward_reduce_sum"]
    assert ak.sum(LISTS, axis=1).tolist() == [6, 0, 9]
    return serrate.stats()["awkward_reduce_sum"] - before


def test_install_takes_over_kernels_that_awkward_has_cached():
    assert calls_for_a_sum() == 0
    serrate.install()
    assert calls_for_a_sum() == 1


def test_one_uninstall_undoes_two_installs(hooked_parts):
    before = hooked_parts()
    serrate.install()
    serrate.install()
    assert calls_for_a_sum() == 1
    serrate.uninstall()
    assert calls_for_a_sum() == 0
    serrate.uninstall()
    assert hooked_parts() == before


def test_enabled_uninstalls_only_what_it_installed():
    with serrate.enabled():
        with serrate.enabled():
            assert calls_for_a_sum() == 1
        assert calls_for_a_sum() == 1
    assert calls_for_a_sum() == 0


def test_enabled_uninstalls_after_an_exception():
    with pytest.raises(IndexError), serrate.enabled():
        LISTS[:, 1]
    assert calls_for_a_sum() == 0


def test_stats_count_calls_of_both_backends(backend):
    before = serrate.stats()
    ak.argmax(backend.array(LISTS), axis=1)
    ak.argmax(LISTS, axis=1)
    after = serrate.stats()
    assert after["awkward_reduce_argmax"] == before["awkward_reduce_argmax"] + 2
    assert after["awkward_reduce_argmin"] == before["awkward_reduce_argmin"]


def test_stats_name_the_kernels_of_upstream():
    theirs = {key[0] for key in awkward_cpp.cpu_kernels.kernel}
    dropped_in_60 = "awkward_ListOffsetArray_reduce_local_nextparents_64"
    assert set(serrate.stats()) == theirs | {dropped_in_60}


def test_the_catalog_has_every_signature_of_upstream():
    theirs = awkward_cpp.cpu_kernels.kernel
    assert len(theirs) == {"59": 493, "60": 490}[_versions.found()[1]]
    assert [key for key in theirs if not _upstream.has_our_signature(key)] == []


def test_an_unknown_kernel_is_a_key_error(backend):
    with pytest.raises(KeyError, match="awkward_reduce_sum"):
        backend.kernel("awkward_reduce_sum", np.int8, np.int8, np.int8)


def test_install_within_a_block_outlasts_it():
    with serrate.enabled():
        serrate.install()
    assert calls_for_a_sum() == 1


def test_blocks_that_overlap_keep_it_to_the_end_of_the_last():
    with contextlib.ExitStack() as second:
        with serrate.enabled():
            second.enter_context(serrate.enabled())
        assert calls_for_a_sum() == 1
    assert calls_for_a_sum() == 0


def test_install_before_awkwards_first_use_prints_nothing(run_python):
    assert not run_python("""
        import serrate
        serrate.install()
        import awkward as ak
        ak.sum([[1, 2], [3]], axis=1)
        assert serrate.stats()["awkward_reduce_sum"] == 1
    """)


def test_info_says_what_is_served_and_why_not(backend):
    serrate.set_num_threads(5)
    info = serrate.info()
    assert (info.installed, info.threads, info.awkward) == (True, 5, ak.__version__)
    assert backend.name in info.backends
    assert sorted([*info.backends, *info.why_not]) == ["cpu", "cuda"]
    serrate.uninstall()
    info = serrate.info()
    assert (info.installed, info.backends) == (False, ())
    assert re.search(rf"{backend.name} +not served: serrate.install\(\) has not been", str(info))


def test_typetracers_do_not_reach_serrate():
    serrate.install()
    before = serrate.stats()
    pairs = ak.combinations(ak.to_backend(LISTS, "typetracer"), 2)
    assert str(pairs.type.content) == "var * (int64, int64)"
    assert serrate.stats() == before

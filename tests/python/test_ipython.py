"""`%load_ext serrate` and `%%fuse`."""

import pytest

pytest.importorskip("IPython")

PRELUDE = """
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_cell("%load_ext serrate")
    shell.run_cell("import awkward as ak, serrate; lists = ak.Array([[1, 2], []])")
"""


def test_a_cell_is_fused_and_shows_its_last_value(run_python, tmp_path):
    cells = r"""
    shell.run_cell("%%fuse\ntwice = lists * 2\nak.sum(twice, axis=1).tolist()")
    shell.run_cell("twice + 1; print(serrate.fusion_report().operations, serrate.info().installed)")
    """
    assert run_python(PRELUDE + cells, IPYTHONDIR=str(tmp_path)).endswith("[6, 0]\n2 True\n")


@pytest.mark.parametrize("line", ["unread = lists[:, 0]", "1 / 0"])
def test_an_error_fails_the_cell_and_is_shown_once(run_python, tmp_path, line):
    cell = f"""
    shell.run_line_magic("xmode", "minimal")
    print(shell.run_cell("%%fuse\\n{line}").success)
    """
    output = run_python(PRELUDE + cell, IPYTHONDIR=str(tmp_path))
    assert output.endswith("False\n")
    assert output.count("IndexError") + output.count("ZeroDivisionError") == 1

"""The manual's examples do what it says, and its links lead somewhere.

The `python` blocks of a page run as one script. It must print the comment of each `print`, and then
the `text` block that follows, in which `...` stands for anything. A `console` block has commands
after `$ ` and their output. CTest runs the C++, and .ci has the builds and installs of `sh` blocks.
"""

import doctest
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pages
import serrate

PROGRAMS = Path(serrate.__file__).parents[2] / "bin"


def each_page(language):
    return pytest.mark.parametrize("page", pages.pages_with(language), ids=pages.name_of)


def has(need):
    if need == "gpu":
        return has("cupy") and importlib.import_module("cupy").cuda.is_available()
    if need == "programs":
        return (PROGRAMS / "serrate").exists()
    return not need or importlib.util.find_spec(need) is not None


def runnable(page, *languages):
    blocks = [block for block in pages.blocks_of(page, *languages) if has(block.needs)]
    if not blocks:
        pytest.skip("its examples need what is not here")
    return blocks


def untimed(text):
    """Without the times and shares of a report."""
    return re.sub(r"\d+% of|[\d.]+ ms|^ +\d+\.\d\d ", "", text, flags=re.MULTILINE)


def expect(command, expected, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), str(PROGRAMS), os.environ["PATH"]])
    done = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
        check=False,
    )
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(*map(untimed, (expected, done.stdout)), flags), (
        done.stdout
    )
    assert done.returncode == 0, done.stdout


@each_page("python")
def test_python_prints_what_the_page_says(page, tmp_path):
    script, expected = "", ""
    for block in runnable(page, "python", "text"):
        if block.language == "python":
            script += block.text
            expected += "".join(re.findall(r"print\(.*\)  # (.*\n)", block.text))
        else:
            expected += block.text
    assert expected
    (tmp_path / "example.py").write_text(script)
    expect("python example.py", expected, tmp_path)


@each_page("console")
def test_commands_print_what_the_page_says(page, tmp_path):
    shutil.copytree(pages.ROOT / "tests-explicit", tmp_path / "tests-explicit")
    for block in pages.blocks_of(page, "json"):
        (tmp_path / "case.json").write_text(block.text)
    for block in runnable(page, "console"):
        for command, output in re.findall(
            r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE
        ):
            expect(command, output, tmp_path)


@each_page("cmake")
def test_cmake_lines_are_those_of_projects_that_ctest_builds(page):
    projects = [*pages.ROOT.glob("tests/package/*/CMakeLists.txt")]
    projects.append(pages.ROOT / "examples/consumer/CMakeLists.txt")
    for block in pages.blocks_of(page, "cmake"):
        lines = set(block.text.splitlines()) - {""}
        assert any(lines <= set(map(str.strip, x.read_text().splitlines())) for x in projects), (
            lines
        )


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", pages.prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", pages.PAGES, ids=pages.name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", pages.prose_of(page))
    for path, anchor in re.findall(r"\]\((?!https:)([^#)]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"

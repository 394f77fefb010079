"""The manual's pages, and the examples in them."""

import dataclasses
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])

_BLOCK = re.compile(r"^(?:<!-- needs: (\w+) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclasses.dataclass(frozen=True)
class Block:
    needs: str
    """A module, or "gpu", that the comment before it names."""
    language: str
    text: str


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks_of(page, *languages):
    blocks = [Block(*groups) for groups in _BLOCK.findall(page.read_text())]
    return [block for block in blocks if block.language in languages]


def pages_with(language):
    return [page for page in PAGES if blocks_of(page, language)]


def prose_of(page):
    return _BLOCK.sub("", page.read_text())

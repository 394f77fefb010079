"""Writes the manual's C++ as one source file, for checks.hpp to run.

A block with `main` is a program, and must print the comments of its `std::cout` lines. Of a page's
other blocks, those with an `#include` stand at the top, and the rest follow each other in a
function. There, `EXPRESSION;  // prints TEXT` and `// throws TEXT` become checks.
"""

import re
import sys
from pathlib import Path

import pages

INCLUDE = re.compile(r"^#include .*\n", re.MULTILINE)
CHECK = re.compile(r"^ *(.*); +// (prints|throws) (.*)$", re.MULTILINE)


def program(text):
    lines = re.findall(r"std::cout .*;\s+// (.*\n)", text)
    if not lines:
        sys.exit(f"This program shows no output:\n{text}")
    function = "example" if "int main()" in text else "without_arguments<example>"
    run = f'expect_output({function}, R"text({"".join(lines)})text");'
    return text.replace("int main(", "void example(") + f"void run() {{ {run} }}\n"


def snippets(texts):
    top = "".join(text for text in texts if INCLUDE.search(text))
    body = "".join(text for text in texts if not INCLUDE.search(text))
    body, count = CHECK.subn(r'expect_\2([&] { return \1; }, R"text(\3)text");', body)
    if count == 0 or re.search("// (prints|throws)", body):
        sys.exit(f"These blocks have no check, or one that is not on a line of its own:\n{body}")
    return f"{top}void run() {{\nconst Kokkos::ScopeGuard kokkos;\n{body}}}\n"


def main():
    examples = []
    for page in pages.pages_with("cpp"):
        texts = [block.text for block in pages.blocks_of(page, "cpp")]
        examples += [(page, program(text)) for text in texts if "int main(" in text]
        if others := [text for text in texts if "int main(" not in text]:
            examples.append((page, snippets(others)))

    source = [line for _, text in examples for line in INCLUDE.findall(text)]
    source.append('#include "checks.hpp"\n')
    entries = []
    for number, (page, text) in enumerate(examples):
        source.append(f"namespace example_{number} {{\n{INCLUDE.sub('', text)}}}\n")
        entries.append(f'{{"{pages.name_of(page)}", example_{number}::run}}')
    source.append(f"int main() {{ return run_all({{{', '.join(entries)}}}); }}\n")
    Path(sys.argv[1]).write_text("".join(source))


if __name__ == "__main__":
    main()

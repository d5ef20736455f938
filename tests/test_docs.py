"""Runs every example in the README and the manual, and checks the links between the pages."""

import doctest
import math
import re
import shlex
import shutil
import subprocess
import sys
import warnings
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|pycon|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LOOSE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
DECIMAL = re.compile(r"\d+\.\d{6}")


def rounded_like(expected, output):
    """The last bit of a 32-bit score can differ from one processor to another."""

    def as_shown(found):
        shown, value = DECIMAL.findall(expected), float(found[0])
        near = [n for n in shown if math.isclose(float(n), value, rel_tol=3e-7, abs_tol=1.5e-6)]
        return near[0] if near and found[0] not in near else found[0]

    return DECIMAL.sub(as_shown, output)


def run_commands(block):
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.replace("\\\n", "").partition("\n")
        line = re.sub(
            r"(^|\| )termweight\b", rf"\1{shlex.quote(sys.executable)} -m termweight", command
        )
        run = subprocess.run(line, shell=True, capture_output=True, encoding="utf-8")
        assert run.returncode == 0, f"{command}\n{run.stderr}"
        output = rounded_like(expected, run.stdout)
        same = doctest.OutputChecker().check_output(expected, output, LOOSE)
        assert same, f"{command}\n{run.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\(([^)#:]+)[)#]", BLOCK.sub("", text)):
        assert (page.parent / link).exists(), link
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    names = {"__name__": "manual"}
    for kind, block in BLOCK.findall(text):
        if "skl2onnx" in block:  # It lags behind scikit-learn's releases.
            try:
                import_module("skl2onnx")
            except ImportError as error:
                warnings.warn(f"One example of {page.name} was not run: {error}", stacklevel=1)
                continue
        if kind == "python":
            exec(compile(block, page.name, "exec"), names)
        elif kind == "pycon":
            examples = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert (
                not doctest.DocTestRunner(optionflags=LOOSE).run(examples, clear_globs=False).failed
            )
            names = examples.globs
        else:
            run_commands(block)


def test_every_command_is_in_the_manual_and_has_an_example():
    from termweight.cli.main import COMMANDS

    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    for name in COMMANDS:
        assert f"termweight {name}" in manual
        command = [sys.executable, "-m", "termweight", name, "--help"]
        shown = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        assert f"termweight {name}" in shown.split("\n", 1)[1]

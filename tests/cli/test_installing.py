"""The installed tree, `undula init`, and what the packages say of themselves.

scripts/test-packages tries the packages themselves, which takes too long to do here.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
import yaml

from program import ROOT, UNDULA, undula
from undula import __version__


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """Installed, and then moved."""
    folder = tmp_path_factory.mktemp("installed")
    output_of("cmake", "--install", Path(UNDULA).parent.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "second place")


def test_a_moved_tree_runs_and_draws_its_own_example(tree, tmp_path):
    (tree / "share/undula/examples/dipole_antenna/mark.txt").write_text("not the checkout's")
    environment = os.environ | {"UNDULA_PYTHON": sys.executable, "PYTHONPATH": "", "UNDULA": ""}
    (tmp_path / "undula.py").write_text("raise SystemExit")
    for arguments in (
        ["init", "dipole_antenna", "."],
        ["run", "dipole.yaml"],
        ["report", "dipole.out"],
    ):
        output_of(tree / "bin/undula", *arguments, cwd=tmp_path, env=environment)
    assert (tmp_path / "mark.txt").exists()
    assert (tmp_path / "dipole.out/report/index.html").exists()
    environment["PYTHONPATH"] = str(tree / "share/undula/python")
    found = "import undula.program; print(undula.program.find_program())"
    assert output_of(sys.executable, "-c", found, env=environment).strip() == str(
        tree / "bin/undula"
    )


def test_the_installed_manual_has_all_that_it_links_to(tree):
    pages = list((tree / "share/undula").rglob("*.md"))
    assert len(pages) > 30
    for page in pages:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page}: {target}"


def completions(tree, *words):
    script = """source "$0"; COMP_WORDS=(undula "$@"); COMP_CWORD=$#
        _undula_complete; echo "${COMPREPLY[@]}\""""
    path = {"PATH": f"{tree}/bin:{os.environ['PATH']}"}
    return set(
        output_of(
            "bash",
            "-c",
            script,
            tree / "share/bash-completion/completions/undula",
            *words,
            env=path,
        ).split()
    )


def test_completion_knows_every_command_option_and_example(tree):
    commands = re.findall(r"(?m)^  ([a-z]+) ", undula("--help").stdout.split("Example:")[0])
    assert completions(tree, "") == {*commands, "--help", "--version"}
    for command in commands:
        listed = re.findall(r"(?m)^  (?:-\w,)?(--[a-z-]+)", undula(command, "--help").stdout)
        assert completions(tree, command, "--") == set(listed)
    assert completions(tree, "run", "--backend", "c") == {"cpu", "cuda"}
    assert completions(tree, "init", "pat") == {"patch_antenna"}
    assert completions(tree, "bench", "q") == {"quake"}
    assert completions(tree, "run", "") == set()


@pytest.mark.skipif(not shutil.which("zsh"), reason="there is no zsh")
def test_tab_completes_in_zsh(tree, tmp_path):
    (tmp_path / "job.yaml").touch()
    typed = [
        'fpath=("$TREE/share/zsh/site-functions" $fpath); autoload -U compinit; compinit -u -D',
        'undula() { print -r "$*" >>completed }',
        *(f"undula {start}\t" for start in ("ch", "run --back\tcu", "init pat", "run j")),
        "exit",
    ]
    terminal = """zmodload zsh/zpty; zpty shell zsh -fi
        for line; do zpty -w shell "$line"; done; while zpty -r shell line; do :; done"""
    environment = {"PATH": f"{tree}/bin:{os.environ['PATH']}", "TREE": str(tree)}
    output_of("zsh", "-fc", terminal, "zsh", *typed, cwd=tmp_path, env=environment, timeout=60)
    assert (tmp_path / "completed").read_text().splitlines() == [
        "check",
        "run --backend cuda",
        "init patch_antenna",
        "run job.yaml",
    ]


def test_init_lists_the_examples():
    listed = [line.split()[0] for line in undula("init").stdout.splitlines()]
    assert listed == sorted(path.name for path in (ROOT / "examples").iterdir())


def test_init_gives_an_editor_the_schema_and_replaces_nothing(tmp_path):
    undula("init", "insitu", cwd=tmp_path, ranks=2)
    config = tmp_path / "insitu" / "lens.yaml"
    assert sorted(path.name for path in config.parent.iterdir()) == [
        "README.md",
        "lens.yaml",
        "undula.schema.json",
    ]
    schema = re.fullmatch(
        r"# yaml-language-server: \$schema=(.+)", config.read_text().splitlines()[0]
    )[1]
    jsonschema.validate(
        yaml.safe_load(config.read_text()), json.loads((config.parent / schema).read_text())
    )

    config.write_text("mine")
    (config.parent / schema).unlink()
    assert "is there already" in undula("init", "insitu", cwd=tmp_path, status=2).stderr
    assert config.read_text() == "mine"
    assert not (config.parent / schema).exists()
    assert "cannot be made a folder" in undula("init", "insitu", config, status=2).stderr
    assert "did you mean 'insitu'" in undula("init", "insitv", status=2).stderr
    assert "is not an example" in undula("init", "../docs", status=2).stderr


def test_examples_share_a_folder_and_their_links_still_lead_to_the_manual(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    examples = [path.name for path in (ROOT / "examples").iterdir()]
    for name in examples:
        undula("init", name, tmp_path)
    assert (tmp_path / "README.md").read_text() == "mine"
    notes = "".join((tmp_path / f"{name}.md").read_text() for name in examples)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", notes)
    assert links
    assert [link for link in links if not (tmp_path / unquote(link)).exists()] == []


def test_every_package_has_the_programs_version_and_the_same_dependencies():
    tomllib = pytest.importorskip("tomllib")
    wheel, package = (
        tomllib.loads((ROOT / name).read_text())["project"]
        for name in ("pyproject.toml", "python/pyproject.toml")
    )
    version = undula("--version").stdout.split()[1]
    assert __version__ == yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == version
    assert wheel["dependencies"] == package["dependencies"]
    assert wheel["optional-dependencies"].items() <= package["optional-dependencies"].items()

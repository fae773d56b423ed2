"""What `make run` sets up, seen through Pythons that only note what they are asked to install."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.standin.process import ROOT

# Like the real ones, a .venv's programs name its Python by its full path.
PYTHON = """#!/bin/sh
if [ "$1" = -c ]; then exec '{real}' -c "import sys; sys.version_info = (3, {minor}); $2"; fi
echo "venv 3.{minor}" >> log
[ "$3" = --clear ] && rm -rf .venv
mkdir -p .venv/bin && cd .venv && touch pyvenv.cfg
write() {{
    printf '#!/bin/sh\\n[ -e "%s" ] || exit 127\\n%s\\n' "$PWD" "$2" > bin/$1
    chmod +x bin/$1
}}
write python "exec '{real}' \\"\\$@\\""
write warbot 'echo started >> log'
write pip "[ \\$1 = --version ] && echo 'pip from $PWD/lib' || echo \\"install \\$5\\" >> log"
"""
TOOLS = ("make", "sh", "rm", "mkdir", "touch", "chmod", "cmp", "cp")

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="no `make` on the PATH")


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "my war").mkdir()
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture
def make_run(tmp_path):
    (path := tmp_path / "bin").mkdir()
    for tool in TOOLS:
        (path / tool).symlink_to(shutil.which(tool))

    def run(folder, pythons=(("python3", 12),), token="a.b.c"):
        for name, minor in pythons:
            (path / name).write_text(PYTHON.format(real=sys.executable, minor=minor))
            (path / name).chmod(0o755)
        (folder / ".env").write_text(f"DISCORD_TOKEN={token}")
        (folder / "log").write_text("")
        environment = {"PATH": os.fspath(path), "PYTHONPATH": os.fspath(ROOT)}
        subprocess.run(["make", "run"], cwd=folder, env=environment, check=True)
        return (folder / "log").read_text().splitlines()

    return run


def test_the_demo_is_installed_only_when_there_is_no_token(project, make_run):
    assert make_run(project) == ["venv 3.12", "install .", "started"]
    assert make_run(project) == ["started"]
    assert make_run(project, token="your-token-here") == ["install .[demo]", "started"]
    assert make_run(project, token="") == ["started"]


@pytest.mark.parametrize(
    ("pythons", "chosen"),
    [
        ({"python3": 15, "python3.13": 13}, "3.13"),
        ({"python3": 10, "python3.11": 11}, "3.11"),
        ({"python3": 15}, "3.15"),
    ],
)
def test_a_python_that_has_wheels_is_preferred(project, make_run, pythons, chosen):
    assert make_run(project, pythons.items())[0] == f"venv {chosen}"


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_folder_that_was_moved_or_copied_is_set_up_again(project, make_run, carry):
    make_run(project)
    elsewhere = carry(project, project.with_name("elsewhere"))
    assert make_run(elsewhere) == ["venv 3.12", "install .", "started"]


def test_an_upgrade_is_installed_even_if_its_files_are_older_than_the_last_install(
    project, make_run
):
    make_run(project)
    with (project / "pyproject.toml").open("a") as file:
        file.write("# the next release\n")
    os.utime(project / "pyproject.toml", (0, 0))  # an archive keeps its files' own dates
    assert make_run(project) == ["install .", "started"]
    assert make_run(project) == ["started"]


def test_the_postgres_target_reaches_every_test_that_needs_postgresql():
    (recipe,) = re.findall(
        r"^test-postgres:.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text(), re.M
    )
    listed = [ROOT / name for name in re.findall(r"tests/\S+", recipe)]
    marked = [
        file
        for file in (ROOT / "tests").rglob("test_*.py")
        if re.search(r"mark\.postgresql\b", file.read_text(encoding="utf-8"))
    ]
    assert marked
    assert [file for file in marked if not any(map(file.is_relative_to, listed))] == []

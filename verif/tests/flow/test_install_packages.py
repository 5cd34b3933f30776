"""The set-up script, with stand-ins for apt-get, dpkg-query, id and sudo as all of PATH."""

import shutil

import pytest

from verif.flow.command import ROOT

PACKAGES = """\
[build]
libpresent-dev
libabsent-dev
tool | other-tool: at_least 5.006 tool --version
[lint]
linter
"""


@pytest.fixture
def set_up(run, script, tmp_path):
    shutil.copy(ROOT / ".flow/install-packages", tmp_path)
    (tmp_path / "packages.txt").write_text(PACKAGES)
    log = tmp_path / "log"
    log.touch()
    done = tmp_path / "installed"
    script("dpkg-query", f"[[ $3 == libpresent-dev || -e {done} ]] && echo installed")
    script("apt-get", f'echo "apt-get $*" >>{log}; [[ $* != *satisfy* ]] || : >{done}')
    for name in ("bash", "env", "sort"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))

    def run_with(*, user=0, version="5.020", sudo='shift; "$@"', **variables):
        script("id", f"echo {user}")
        script("tool", f"echo Tool {version} 2024-01-01")
        script("sudo", f'echo "sudo $1" >>{log}; {sudo}')
        environment = {"PATH": str(tmp_path / "bin")} | variables
        return run(tmp_path / "install-packages", "build", env=environment), log.read_text()

    return run_with


def test_installs_only_what_the_stage_lacks(set_up):
    result, log = set_up()
    assert result.returncode == 0
    assert "Missing packages: libabsent-dev\n" in result.stderr
    assert log.endswith("--no-install-recommends libabsent-dev\n")
    assert "sudo" not in log


def test_does_nothing_the_second_time(set_up):
    _, first_log = set_up()
    result, log = set_up()
    assert (result.returncode, result.stderr, log) == (0, "", first_log)


def test_no_install_only_names_them(set_up):
    result, log = set_up(version="4.228", NO_INSTALL="1")
    assert (result.returncode, log) == (1, "")
    assert "libabsent-dev, tool | other-tool" in result.stderr


def test_an_old_tool_that_stays_first_on_path_is_reported(set_up):
    result, _ = set_up(version="5.004")
    assert result.returncode == 1
    assert "too old or hidden by an older tool on PATH: tool" in result.stderr


def test_sudo_may_not_ask_without_a_terminal(set_up):
    result, log = set_up(user=1000)
    assert result.returncode == 0
    assert {line for line in log.splitlines() if "sudo" in line} == {"sudo --non-interactive"}


def test_a_refusal_by_sudo_leaves_the_command_to_run(set_up):
    result, log = set_up(user=1000, sudo="exit 1")
    assert result.returncode == 1
    assert "As root, run: apt-get update" in result.stderr
    assert "apt-get" not in log

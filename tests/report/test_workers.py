"""One report from many workers, on this machine or with a folder of their own."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.report.helpers import PAIR, RAMP, changed_files, files_under, report_of

SERVER = [sys.executable, "-u", "-m", "execnet.script.socketserver", "127.0.0.1:0"]


def run_pytest(root, *args):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *args]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=120)


def failures_with_pictures(root):
    entries = report_of(root)["entries"]
    return {entry["result"]["name"] for entry in entries if "difference" in entry.get("urls", ())}


@pytest.fixture
def remote(red, tmp_path):
    """A socket worker's own checkout, and the options that send all tests there."""
    shutil.rmtree(red / ".goldpane")
    folder = shutil.copytree(red, tmp_path / "elsewhere/checkout")
    with subprocess.Popen(SERVER, stdout=subprocess.PIPE, cwd=folder) as server:
        try:
            port = int(re.search(rb"'127.0.0.1', (\d+)", server.stdout.readline())[1])
            yield folder, ["-d", "--tx", f"socket=127.0.0.1:{port}//chdir={folder}"]
        finally:
            server.kill()


def test_two_failures_under_two_workers_make_one_report(red):
    shutil.rmtree(red / ".goldpane")
    assert "2 failed, 2 passed" in run_pytest(red, "-n", "2").stdout
    assert failures_with_pictures(red) == {RAMP, PAIR}
    assert 'tests="4" failures="2"' in (red / ".goldpane/junit.xml").read_text("utf-8")


def test_results_and_pictures_come_back_from_a_socket_worker(red, remote, cli):
    folder, options = remote
    shader = (red / "ramp.glsl").rename(red.parent / "ramp.glsl")  # Only the worker can draw now.
    result = run_pytest(red, *options)
    assert "2 failed, 2 passed" in result.stdout, result.stdout + result.stderr
    assert not (folder / ".goldpane").exists()
    shutil.rmtree(folder)
    assert failures_with_pictures(red) == {RAMP, PAIR}

    shader.rename(red / "ramp.glsl")
    assert cli("accept").exit_code == 0
    assert cli("test").exit_code == 0


def test_goldens_that_a_socket_worker_regenerates_come_back(red, remote):
    before = files_under(red / "goldens")
    assert "4 passed" in run_pytest(red, *remote[1], "--regen-all").stdout
    assert changed_files(before, red / "goldens") == [f"{PAIR}.png", f"{RAMP}.png"]

"""Windows gives a redirected command a cp1252 stream, which has no η."""

import os
import subprocess
import sys

import pytest
from harness import free_port, lab_serve, serving

CP1252 = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}


@pytest.mark.parametrize(
    ("arguments", "status", "printed"),
    [
        (["list"], 0, "Surfaces"),
        (["run", "--help"], 0, "η"),
        (["run", "--surface", "ellipse"], 0, "∇"),
        (["run", "--formula", "x^2 + η("], 2, "η"),
        (["run", "--η", "1"], 2, "η"),
        (["export", "--output", "η.csv"], 0, "η.csv"),
        (["run", "--data", "missing-\udce9.csv"], 2, "missing-"),  # a name that is not UTF-8
    ],
    ids=ascii,
)
def test_a_command_prints_to_a_cp1252_stream(tmp_path, arguments, status, printed):
    command = [sys.executable, "-m", "descentlab", *arguments]
    done = subprocess.run(command, cwd=tmp_path, env=CP1252, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stderr
    assert printed in done.stdout + done.stderr


def test_the_qr_code_prints_to_a_cp1252_stream():
    port = free_port()
    command = lab_serve(port, "--share", "--address", "127.0.0.1")
    with serving(command, port, env=CP1252, stdout=subprocess.PIPE, encoding="utf-8") as server:
        assert "█" in server.stdout.readline()

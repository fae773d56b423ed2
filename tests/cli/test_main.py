import os
import subprocess
import sys

from tests.standin.process import ROOT


def test_a_closed_pipe_gets_one_line():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "bot", "simulate", "--games", "1"]
    with os.fdopen(writer) as pipe:
        ended = subprocess.run(command, cwd=ROOT, stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, ended.stderr) == (1, "warbot: [Errno 32] Broken pipe\n")

import os
import subprocess
import sys

import psutil
import pytest

from summlab.base import threads

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it is about GNU OpenMP")


def test_a_sleeping_team_stays_for_as_long_as_the_cores_are_crowded():
    def running():
        return {thread.id for thread in psutil.Process().threads()}

    before, teams = running(), []

    def crowded():
        for value in (False, False, True, True, True, False):
            teams.append(running() - before)
            yield value

    threads.give_way(crowded(), cores=6)
    assert len(teams[1]) == 1  # the holder alone
    assert len(teams[3] & teams[4] & teams[5]) == 7


def test_the_load_is_that_of_other_processes(monkeypatch):
    """Each second, every core works for 0.9 s, and this process for 1.3 s."""
    clock = [0]
    spent = psutil.cpu_times()._replace(nice=0, system=0)
    monkeypatch.setattr(psutil, "cpu_times", lambda percpu: [spent._replace(user=0.9 * clock[0])] * 4)
    ticking = {"monotonic": lambda: clock[0], "process_time": lambda: 1.3 * clock[0]}
    ticking["sleep"] = lambda seconds: clock.__setitem__(0, clock[0] + 1)
    monkeypatch.setattr(threads, "time", type("Time", (), ticking))
    assert next(threads.others_load({0, 3})) == pytest.approx(0.5)


@pytest.mark.slow
@pytest.mark.parametrize(("variable", "watches"), [("UNRELATED", True), ("OMP_WAIT_POLICY", False)])
def test_the_users_own_policy_is_left_alone(variable, watches):
    script = "import threading, torch, summlab.base.hardware as h; torch.set_num_threads(2)"
    script += "; h.choose_device('cpu'); print(threading.enumerate())"
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {variable: "ACTIVE"}, capture_output=True, text=True
    )
    assert (done.returncode, "summlab-cores" in done.stdout) == (0, watches)

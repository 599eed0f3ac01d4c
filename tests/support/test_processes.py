import contextlib
import os
import signal
import subprocess

from dicecourt.support.processes import families


@contextlib.contextmanager
def started(script):
    with subprocess.Popen(["sh", "-c", script], stdout=subprocess.PIPE, process_group=0) as process:
        try:
            yield process.pid, [int(word) for word in process.stdout.readline().split()]
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def test_each_child_is_listed_with_its_own_descendants():
    nested = "sh -c 'sleep 60 & echo $$ $!; wait' & wait"
    with started(nested) as (first, below), started("echo; exec sleep 60") as (second, _):
        found = families(os.getpid())
    assert len(below) == 2
    assert (found[first], found[second]) == ([first, *below], [second])

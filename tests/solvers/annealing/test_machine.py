import subprocess
import sys

LEAVES_EARLY = """
import threading
from pacroute.solvers.annealing import machine

begun = threading.Event()

def modules():
    begun.set()
    threading.main_thread().join()
    for number in range(2_000):
        yield f"define void @f{number}() {{ ret void }}"
    print("linked", flush=True)

threading.Thread(target=machine.assemble, args=(modules(), "f0"), daemon=True).start()
begun.wait()
"""


def test_a_process_does_not_end_while_llvm_is_at_work():
    assert subprocess.check_output([sys.executable, "-c", LEAVES_EARLY]).split() == [b"linked"]

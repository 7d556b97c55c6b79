"""How a worker process stays out of the server's way, and ends with it."""

import os
import signal
import sys
import threading
from multiprocessing import parent_process


def set_up_worker(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C reaches the workers too, and each would print a traceback
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    """A server that is killed cannot dismiss its workers."""
    if parent := parent_process():
        parent.join()
        os._exit(0)

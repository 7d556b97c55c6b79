"""How a worker process stays out of the server's way. It imports nothing heavy, so a worker starts quickly."""

import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from multiprocessing import parent_process
from typing import Any, TypeVar

T = TypeVar("T")


def politely(function: Callable[..., T], *arguments: Any) -> T:
    _settle_in()
    return function(*arguments)


@cache
def _settle_in() -> None:
    if sys.platform != "win32":
        os.nice(10)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    """A server that is killed cannot dismiss its workers."""
    if parent := parent_process():
        parent.join()
        os._exit(0)

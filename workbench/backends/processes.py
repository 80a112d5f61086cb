"""Starts a process that ends when we have done with it, along with any that it starts."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yields a temporary folder. Except on Windows, a guard removes it even if we are killed."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory("", "workbench-", None, True))
        if sys.platform != "win32":
            watch = ["/bin/sh", "-c", 'read line; rm -rf -- "$1"', "guard", folder]
            stack.enter_context(subprocess.Popen(watch, stdin=subprocess.PIPE, process_group=0))
        yield Path(folder).resolve()


if sys.platform == "win32":

    @contextmanager
    def child_process(
        command: Sequence[str], scratch: Path | None = None, **options: Any
    ) -> Iterator[subprocess.Popen[bytes]]:
        quiet = subprocess.CREATE_NO_WINDOW
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, creationflags=quiet, **options) as child:
            try:
                yield child
            finally:
                if child.poll() is None:
                    tree = ["taskkill", "/T", "/F", "/PID", str(child.pid)]
                    subprocess.run(tree, capture_output=True, creationflags=quiet)

    lasting_process = child_process

else:

    @contextmanager
    def child_process(
        command: Sequence[str], scratch: Path | None = None, **options: Any
    ) -> Iterator[subprocess.Popen[bytes]]:
        """A guard in its process group kills the group when our pipe closes, as it does if we are killed.

        It removes the `scratch` folder too, which we then could not.
        """
        script = 'read line; [ -z "$1" ] || rm -rf -- "$1"; kill -s KILL 0'
        watch = ["/bin/sh", "-c", script, "guard", str(scratch or "")]
        with (
            subprocess.Popen(watch, stdin=subprocess.PIPE, process_group=0) as guard,
            subprocess.Popen(command, stdin=subprocess.DEVNULL, process_group=guard.pid, **options) as child,
        ):
            try:
                yield child
            finally:
                child.kill()

    @contextmanager
    def lasting_process(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
        """It has no guard, so it goes on if we are killed."""
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options) as child:
            try:
                yield child
            finally:
                with suppress(OSError):  # The group may be empty already.
                    os.killpg(child.pid, signal.SIGKILL)

"""Starts a process that cannot outlive us, and neither can any that it starts."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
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

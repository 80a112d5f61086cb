"""Holds all that touches Dask. A local thread hands its piece of work to the cluster, and waits for it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count, takewhile
from typing import Any, TypeVar

from workbench.backends.cancellation import CancelToken
from workbench.model.errors import GameError, InputError, quoted

T = TypeVar("T")

_CONNECT_SECONDS = 10  # The scheduler has so long to answer, and to have a worker.
_POLL_SECONDS = 0.01
_POLLS_BETWEEN_HEALTH_CHECKS = 200
_FETCH_SECONDS = 60


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        self._client: Any = None
        self._connecting = threading.Lock()

    def threads(self) -> int:
        client = self._connected()
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
            return int(sum(client.nthreads().values()))
        except (TimeoutError, OSError):
            raise GameError(
                f"no worker answers at {self.address}; start one with `dask worker ADDRESS`"
            ) from None

    def call(self, token: CancelToken, function: Callable[..., T], *arguments: object) -> T | None:
        """Calls `function(*arguments, token)` on a worker, or another if that dies. A cancel gives None."""
        from distributed import CancelledError, KilledWorker

        try:
            future = self._connected().submit(_with_token, function, _OpaqueArguments(arguments), pure=False)
            for polls in takewhile(lambda _: not token.cancelled, count(1)):
                # A timeout in `result` would cancel a fetch under way, which other threads may share.
                if future.done():
                    with suppress(TimeoutError):
                        result: T = future.result(_FETCH_SECONDS)
                        return result
                time.sleep(_POLL_SECONDS)
                if polls % _POLLS_BETWEEN_HEALTH_CHECKS == 0:
                    self.threads()  # Dask itself would wait for ever for a worker.
            future.cancel()
            return None
        except (CancelledError, KilledWorker, OSError) as error:
            raise GameError(f"the cluster at {self.address} failed: {error}") from None

    def close(self) -> None:
        with self._connecting:
            if self._client:
                self._client.close()
                self._client = None

    def _connected(self) -> Any:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("a cluster needs Dask; install it with `pip install distributed`") from None
        with self._connecting:
            if self._client is None or self._client.status != "running":
                try:
                    self._client = Client(self.address, timeout=_CONNECT_SECONDS, set_as_default=False)
                except (OSError, ValueError):
                    raise InputError(
                        f"no Dask scheduler answers at {quoted(self.address)}; give the address that "
                        "`dask scheduler` prints, such as tcp://HOST:8786"
                    ) from None
            return self._client


class _OpaqueArguments:
    """Keeps Dask from searching the arguments for tasks of its own."""

    def __init__(self, arguments: tuple[object, ...]) -> None:
        self.arguments = arguments


class _WorkerToken(CancelToken):
    """Dask cannot interrupt a task, but it marks one that nobody waits for any more."""

    def __init__(self) -> None:
        from distributed import get_worker

        super().__init__()
        self._worker = get_worker()
        self._key = self._worker.get_current_task()

    @property
    def cancelled(self) -> bool:
        task = self._worker.state.tasks.get(self._key)
        if task is None or task.state == "cancelled":
            self.cancel()
        return super().cancelled


def _with_token(function: Callable[..., T], opaque: _OpaqueArguments) -> T:
    token = _WorkerToken()
    result = function(*opaque.arguments, token)
    if token.flag[0]:  # Should the task be wanted again after all, half a result must not pass for it.
        from distributed import Reschedule

        raise Reschedule
    return result

"""Reaching a cluster, or starting a private one."""

import contextlib
import importlib.util
import os
import secrets
import shutil
import site
import socket
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

if importlib.util.find_spec("ray") is None:
    raise ModuleNotFoundError("--ray needs Ray: pip install 'shiai[ray]'")

RETRIES = 8
"""How often Ray repeats a task whose worker has died."""

_KNOCK_SECONDS = 5
_JOIN_SECONDS = 30

# Ray reads these when it is imported.
_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # SIGTERM is left to the command.
    "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1",
    # The files for the workers are chosen already, so Ray must drop none, such as those in `venv`.
    "RAY_OVERRIDE_RUNTIME_ENV_DEFAULT_EXCLUDES": "",
    "RAY_RUNTIME_ENV_IGNORE_GITIGNORE": "1",
}
_PRIVATE = {
    "RAY_AUTH_MODE": "token",
    "RAY_worker_niceness": "0",
    # Workers that are started early lack the files, and nothing reads the metrics.
    "RAY_enable_worker_prestart": "0",
    "RAY_prestart_worker_first_driver": "0",
    "RAY_enable_metrics_collection": "0",
}


@contextlib.contextmanager
def _variables(values: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


@contextlib.contextmanager
def loopback_only() -> Iterator[None]:
    """Within it, a Ray that is started listens on 127.0.0.1 and calls no other host."""
    with tempfile.TemporaryDirectory() as home:
        # Unless it finds this file, Ray asks cloud metadata addresses even with its reports off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        elsewhere = {"HOME": home, "USERPROFILE": home, "PYTHONUSERBASE": site.getuserbase()}
        # Without this, it takes 127.0.0.1 to mean the machine's outside address.
        with _variables(_ALWAYS | elsewhere | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}):
            yield


def _knock(address: str) -> None:
    """Fail at once where nothing listens. Ray itself would try for many minutes."""
    try:
        place = urlsplit(address if "://" in address else f"//{address}")
        host, port = place.hostname, place.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise ValueError(f"--ray is HOST:PORT, ray://HOST:PORT, auto or local, not {address!r}")
    try:
        socket.create_connection((host, port), _KNOCK_SECONDS).close()
    except OSError as error:
        raise ConnectionError(f"no Ray cluster is at {address}: {error}") from error


@contextlib.contextmanager
def connect(address: str, cores: int | None = None, folder: Path | None = None) -> Iterator[None]:
    """Use the cluster at `address`, whose workers get a copy of `folder` to work in.

    `local` starts a private one with this many `cores`.
    """
    environment: dict[str, Any] = {"working_dir": str(folder)} if folder else {}
    options: dict[str, Any] = {"runtime_env": environment, "log_to_driver": False}
    with contextlib.ExitStack() as stack:
        stack.enter_context(_variables(_ALWAYS))
        if address == "local":
            homes = {name: os.environ.get(name, "") for name in ("HOME", "USERPROFILE")}
            environment["env_vars"] = homes
            options |= {"num_cpus": cores, "include_dashboard": False}
            stack.enter_context(loopback_only())
            # The token keeps out the machine's other users.
            stack.enter_context(_variables(_PRIVATE | {"RAY_AUTH_TOKEN": secrets.token_hex()}))
            stack.enter_context(_session(address, options, None))
            os.environ.update(homes)
        else:
            if address != "auto":
                _knock(address)
            stack.enter_context(_session(address, options, _JOIN_SECONDS))
        yield


@contextlib.contextmanager
def _session(address: str, options: dict[str, Any], seconds: float | None) -> Iterator[None]:
    """Ray has a thread of its own, which can be given up on and which sets no signal handler."""
    import ray

    joined, over = Future[Any](), threading.Event()

    def hold() -> None:
        try:
            joined.set_result(ray.init(address, logging_level="error", **options))
        except Exception as error:
            joined.set_exception(error)
        # A private cluster's processes end with the thread that started them.
        over.wait()

    threading.Thread(target=hold, daemon=True).start()
    try:
        try:
            context = joined.result(seconds)
        except Exception as error:
            cause = str(error) or f"it gave no answer in {seconds} s"
            raise ConnectionError(
                f"cannot join Ray at {address}: {cause}\nThis machine must be one of its nodes "
                "(ray start --address), or else use ray://HOST:10001."
            ) from error
        try:
            yield
        finally:
            ray.shutdown()
            if address == "local":
                shutil.rmtree(context.address_info["session_dir"], ignore_errors=True)
    finally:
        over.set()


def count_cores() -> int:
    """How many tasks the cluster can run at once."""
    import ray

    return max(int(ray.cluster_resources().get("CPU", 0)), 1)


def results(references: list[Any]) -> list[Any]:
    """Wait for tasks. One that failed raises `RuntimeError` with the cause, and no traceback."""
    import ray

    try:
        return list(ray.get(references))
    except ray.exceptions.RayTaskError as error:
        cause = str(error.cause).strip().splitlines()[-1:] or [repr(error.cause)]
        if "No module named 'shiai" in cause[0]:
            cause[0] += "; install shiai on every node"
        raise RuntimeError(f"a worker failed: {cause[0]}") from error
    except ray.exceptions.RayError as error:
        raise RuntimeError(f"Ray gave up on a task: {error}") from error

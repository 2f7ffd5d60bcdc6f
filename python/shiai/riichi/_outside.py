"""What the native module needs from Python to seat `py:` agents."""

import ctypes
import hashlib
import importlib
import importlib.util
import inspect
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

_PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"


def find_class(name: str) -> type:
    """Return the class that `FILE.py:Class` or `module:Class` names."""
    place, _, attribute = name.rpartition(":")
    if not place:
        raise ValueError("write py:FILE.py:Class or py:module:Class")
    is_file = place.lower().endswith(".py")
    if is_file and not Path(place).is_file():
        raise ValueError(f"there is no file {place}")
    try:
        module = _run_file(Path(place).resolve()) if is_file else _import(place)
    except (Exception, SystemExit) as error:
        raise ValueError(f"{place} cannot be imported:\n{traceback_of(error)}") from error
    found = getattr(module, attribute, None)
    if not isinstance(found, type):
        agents = [
            key
            for key, value in vars(module).items()
            if isinstance(value, type) and (hasattr(value, "act") or hasattr(value, "act_batch"))
        ]
        hint = f"; it has {', '.join(agents)}" if agents else ""
        raise ValueError(f"{place} has no class {attribute}{hint}")
    return found


def version_of(agent: type) -> str:
    """Return a hash of the file that defines a class, or nothing if it has no file."""
    try:
        return hashlib.sha256(Path(inspect.getfile(agent)).read_bytes()).hexdigest()
    except (OSError, TypeError):
        return ""


def _import(name: str) -> ModuleType:
    _search(Path.cwd())
    return importlib.import_module(name)


def _run_file(path: Path) -> ModuleType:
    """Run the file as it is now, under a name that no other file or package has."""
    _search(path.parent)
    name = f"_shiai_agent_{hash(path) % 2**64:x}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _search(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))


def traceback_of(error: BaseException) -> str:
    """Return the end of an exception's traceback, without the frames that lead to the agent."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if not frame.filename.startswith(_PACKAGE) and "importlib" not in frame.filename
    ]
    return "".join(report.format()).rstrip()[-2000:]


def interrupt(thread: int) -> None:
    """Raise `SystemExit` in a thread, once it next runs Python code."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))

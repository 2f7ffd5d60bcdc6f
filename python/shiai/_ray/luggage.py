"""The files that a command's workers need, and how they find them again.

Files keep their whole path below the folder that Ray copies, so relative paths work as they did.
"""

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

LIMIT = 500 << 20
"""The bytes that Ray takes as a working folder."""

_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".sh")
_WORD = re.compile(r"[\w./-]{1,200}")


@dataclass(frozen=True)
class Luggage:
    """A command line, and where it was given."""

    line: tuple[str, ...]
    folder: str
    places: tuple[tuple[str, str], ...]
    """Each word of the line that is no relative path, and its file's place."""

    def unpack(self, root: Path) -> tuple[list[str], Path]:
        """The line for a worker that has the files below `root`, and the folder to run it in."""
        (root / self.folder).mkdir(parents=True, exist_ok=True)
        line = list(self.line)
        for word, place in self.places:
            whole = re.compile(rf"(?<![\w./~-]){re.escape(word)}(?![\w./-])")
            line = [str(root / place).join(whole.split(text)) for text in line]
        return line, root / self.folder


def _place(path: Path) -> str:
    whole = Path(os.path.abspath(path))
    return whole.relative_to(whole.anchor).as_posix()


def _is_installed(program: str) -> bool:
    """Whether it is an interpreter or the like, which each machine must have for itself."""
    path = Path(program).expanduser()
    return path.parent.name in ("bin", "Scripts") and (
        path.is_symlink() or shutil.which(path.name) is not None
    )


def _words(name: str) -> list[str]:
    """What may be a path in an agent's name or an option's value."""
    kind, _, rest = (part.strip() for part in name.partition(":"))
    match kind.lower():
        case "mjai":
            words = [word.rpartition("=")[2] for word in shlex.split(rest)]
            return [word for word in words if not _is_installed(word)]
        case "py":
            return [rest.rpartition(":")[0]]
        case "onnx":
            return [rest, f"{rest}.data"]
    return [name, rest]


def _meant(word: str, folder: Path) -> Iterator[Path]:
    """The files that a word stands for in this folder, as a path or as a module."""
    module = folder.joinpath(*word.strip(".").split("."))
    package = folder / word.strip(".").split(".")[0]
    if package != folder and os.path.isfile(package / "__init__.py"):
        yield from package.rglob("*.py")
    paths = (folder / word, Path(f"{module}.py"), Path(f"{package}.py"), folder / f"{word}.js")
    yield from filter(os.path.isfile, paths)


def find_files(names: Iterable[str], extra: Iterable[str]) -> dict[Path, str]:
    """The files that agents' `names` mention, and those that the scripts among them mention.

    Each comes with the word that named it on the command line, if one did.
    """
    found: dict[Path, str] = {}
    for word in (word for name in names for word in _words(name) if word):
        path = Path(os.path.expanduser(word))
        for file in _meant(str(path), Path()):
            found[file] = word if file == path else found.get(file, "")
    scripts = list(found)
    for script in scripts:
        if script.suffix.lower() not in _SCRIPTS:
            continue
        for word in set(_WORD.findall(script.read_text(encoding="utf-8", errors="replace"))):
            # A whole path would not be found on the worker.
            near = () if word[0] == "/" else (*_meant(word, script.parent), *_meant(word, Path()))
            is_hidden = any(re.match(r"\.[^.]", part) for part in Path(word).parts)
            for file in map(Path, map(os.path.normpath, near)):
                # A hidden file may hold secrets, but `.helper` is also how Python names a module.
                if file not in found and (file.suffix == ".py" or not is_hidden):
                    found[file] = ""
                    scripts.append(file)
    for word in extra:
        path = Path(word)
        found = {file: "" for file in path.rglob("*") if file.is_file()} | found | {path: word}
    return found


def pack(line: list[str], files: dict[Path, str], root: Path) -> Luggage:
    """Copy the files below `root`."""
    sizes = {file: file.stat().st_size for file in files if file.is_file()}
    if sum(sizes.values()) > LIMIT:
        raise ValueError(
            f"the files for the workers are over the limit of {LIMIT >> 20} MiB; "
            f"the largest is {max(sizes, key=sizes.__getitem__)}"
        )
    # Ray takes no empty folder.
    (root / "shiai.txt").write_text("The files of a shiai command.\n")
    for file in sizes:
        (root / _place(file)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, root / _place(file))
    places = ((word, _place(file)) for file, word in files.items() if word and file.is_absolute())
    return Luggage(tuple(line), _place(Path.cwd()), tuple(places))

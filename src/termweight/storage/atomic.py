"""Writes a file so that a reader, or a crash, sees the old one or the new one and never a part."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from termweight.errors import TermweightError

TEMPORARY_SUFFIX = ".partial"


@contextmanager
def replacing(path: str | os.PathLike[str], *, durable: bool = True) -> Iterator[Path]:
    """Yields an empty hidden file beside `path`, which takes its place if the block succeeds.

    A link is followed, and the old file's permissions carry over. A device or pipe cannot be
    replaced, so it is yielded itself. An OSError leaves as a TermweightError, as its cause.
    Unless `durable`, it does not wait for the disk, so a power cut may leave a part.
    """
    try:
        given = Path(path)
        if given.is_dir():
            raise TermweightError(f"Cannot write {path}: it is a folder. Name a file.")
        if given.exists() and not given.is_file():
            yield given
            return
        target = given.resolve()
        temporary = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
        try:
            temporary.touch(exist_ok=False)
            with suppress(FileNotFoundError):
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            yield temporary
            if durable:
                with temporary.open("r+b") as written:
                    os.fsync(written.fileno())
            temporary.replace(target)
        finally:
            with suppress(OSError):
                temporary.unlink()
        if durable:
            sync_folder(target.parent)
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise TermweightError(
            f"Cannot write {path}: {cause}. Check that its folder exists, is writable and has room."
        ) from error


def sync_folder(folder: Path) -> None:
    """Makes the renames in `folder` survive a power cut. Windows cannot open a folder to do so."""
    if os.name != "posix":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

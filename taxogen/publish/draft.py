"""The site's folder: which files are taxogen's, and replacing them safely."""

import os
import pickle
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from xxhash import xxh3_128

from taxogen.errors import OutputError, TaxogenError
from taxogen.files.outputs import MANIFEST, naming_a_full_disk, resolved
from taxogen.publish.swap import swapped_at_once
from taxogen.runtime.cache import fingerprint
from taxogen.taxonomy.store import FILE_NAME

_WORK = ".taxogen-work"
_HASHED = "#"  # opens a hash that stands for a name in the manifest
_HARMLESS = {".git", ".gitattributes", ".gitignore", ".gitkeep", ".nojekyll", ".DS_Store", "CNAME", _WORK}

Sizes = dict[str, int]  # by file name, relative to the site
Manifest = dict[str, Sizes]  # files, by the fingerprint of what they were made from


def write_file(top: Path, name: str, content: bytes) -> Sizes:
    path = f"{top}/{name}"  # pathlib would cost more than the write
    try:
        file = open(path, "wb")  # noqa: PTH123, SIM115
    except FileNotFoundError:
        for folder in reversed(Path(name).parents[:-1]):  # never `top`: a build that has failed removes it
            (top / folder).mkdir(exist_ok=True)
        file = Path(path).open("wb")  # noqa: SIM115
    with file:
        return {name: file.write(content)}


def check_site(site: Path, inputs: Sequence[Path]) -> None:
    """Refuse a folder where a site could harm somebody's files."""
    place = resolved(site)
    for source in inputs:
        if resolved(source).is_relative_to(place):
            raise OutputError(f"{site} holds the input {source}. Give the site a folder of its own.")
    nearest = next(path for path in (site, *site.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise OutputError(f"{nearest} is a file. Give a new or empty folder for the site.")
    if not os.access(nearest, os.W_OK):
        raise OutputError(f"You may not write in {nearest}. Give another folder for the site.")
    if nearest is not site:
        return
    if (site / MANIFEST).exists():
        _read_manifest(site)
    elif others := sorted({path.name for path in site.iterdir()} - _HARMLESS - {FILE_NAME}):
        raise OutputError(
            f"{site} is not empty (it has {others[0]}), and taxogen did not make it. "
            "Give a new or empty folder for the site."
        )


@contextmanager
def noting_the_old_site(site: Path) -> Iterator[None]:
    """An owner whose build fails must not think that what they were taking down is down."""
    try:
        yield
    except (TaxogenError, OSError) as error:
        if (site / MANIFEST).exists():
            error.add_note(f"The old site in {site} is still up, with everything that it showed before.")
        raise


class Draft:
    """The next site: new files, written under `path`, and those of the old site that are still good."""

    def __init__(self, site: Path, path: Path, fresh: bool) -> None:
        self.site, self.path = site, path
        path.mkdir()
        self.manifest: Manifest = {}
        # The manifest is public. It has only hashes of these names, which may be of withheld recordings.
        self.unlisted: set[str] = set()
        self._present = dict(_list_files(site)) if site.exists() else {}
        previous = _read_manifest(site)
        if any(name.startswith(_HASHED) for name in _names(previous)):
            previous = _renamed(previous, {_hashed(name): name for name in self._present})
        self.earlier = set(_names(previous)) & self._present.keys()  # a manifest alone proves nothing
        self._reusable = {} if fresh else previous
        self._written: list[str] = []

    def names(self) -> set[str]:
        """The new site's files so far."""
        return set(_names(self.manifest))

    def reuse(self, key: str) -> bool:
        """Keep the files that the last build made from the same inputs, if they are all still there."""
        files = self._reusable.get(key)
        if not files or not files.items() <= self._present.items():
            return False
        self.manifest[key] = files
        return True

    def add(self, made: Manifest) -> None:
        """Record files that have been written under `path`."""
        self.manifest |= made
        self._written += _names(made)

    def write(self, name: str, content: bytes) -> None:
        key = fingerprint(name, content)
        if not self.reuse(key):
            self.add({key: write_file(self.path, name, content)})

    def write_in_pieces(self, name: str, pieces: Iterable[bytes]) -> None:
        """For a file that may be too large to hold."""
        path, digest = self.path / name, xxh3_128()
        with path.open("wb") as file:
            for piece in pieces:
                file.write(piece)
                digest.update(piece)
        if self.reuse(key := fingerprint(name, digest.digest())):
            path.unlink()
        else:
            self.add({key: {name: path.stat().st_size}})

    def set_aside(self, value: object) -> Path:
        """Pickle a value for a worker to read, so that it takes no memory while it waits."""
        with tempfile.NamedTemporaryFile(dir=self.path.parent, delete=False) as file:
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        return Path(file.name)

    def commit(self) -> None:
        if not self.site.exists():
            write_file(self.path, MANIFEST, self._encode(self.manifest))
            self.path.rename(self.site)
            return
        stale = self.earlier - self.names()
        if not (stale or self._written) and (self.site / MANIFEST).read_bytes() == self._encode(
            self.manifest
        ):
            return
        folders = sorted({name.rpartition("/")[0] for name in self._written})
        self._check_way(folders)
        with swapped_at_once(self.site, self.path.with_name("double")) as site:
            # Without a double, a kill may come midway: first claim every file, and vouch for none.
            self._put_manifest(site, {"": dict.fromkeys([*self.earlier, *self._written], 0)})
            for folder in folders:
                (site / folder).mkdir(parents=True, exist_ok=True)
            for name in sorted(self._written, key=FILE_NAME.__eq__):  # the taxonomy goes last
                os.replace(f"{self.path}/{name}", f"{site}/{name}")  # noqa: PTH105
            for name in stale:
                (site / name).unlink()
            for emptied in sorted({p for name in stale for p in Path(name).parents[:-1]}, reverse=True):
                with suppress(OSError):
                    (site / emptied).rmdir()
            self._put_manifest(site, self.manifest)

    def _check_way(self, folders: list[str]) -> None:
        taken = (self._present.keys() - self.earlier - {FILE_NAME}).intersection(self._written)
        linked = {name for name in folders if (self.site / name).resolve() != self.site / name}
        if obstacles := taken | linked:
            raise OutputError(
                f"{self.site / min(obstacles)} is in the way, and taxogen did not make it. Move it elsewhere."
            )

    def _put_manifest(self, site: Path, manifest: Manifest) -> None:
        write_file(self.path, MANIFEST, self._encode(manifest))
        (self.path / MANIFEST).replace(site / MANIFEST)

    def _encode(self, manifest: Manifest) -> bytes:
        hashes = {name: _hashed(name) for name in self.unlisted}
        return msgspec.json.encode(_renamed(manifest, hashes), order="sorted")


@contextmanager
def drafting(site: Path, fresh: bool = False) -> Iterator[Draft]:
    """A draft that replaces the site if the block ends well. A `fresh` one reuses no file."""
    check_site(site, [])
    site = site.resolve()
    with naming_a_full_disk("the site", site), _work_folder(site) as own:
        draft = Draft(site, own / "new", fresh)
        yield draft
        draft.commit()


@contextmanager
def _work_folder(site: Path) -> Iterator[Path]:
    from filelock import FileLock, Timeout

    site.parent.mkdir(parents=True, exist_ok=True)
    beside = not site.exists() or (os.access(site.parent, os.W_OK) and not os.path.ismount(site))
    work = site.with_name(f".{site.name}{_WORK}") if beside else site / _WORK
    work.mkdir(exist_ok=True)
    try:
        lock = FileLock(work / "lock").acquire(blocking=False)
    except Timeout as error:
        raise OutputError(f"Another build is writing {site}. Wait for it to end.") from error
    with lock:
        # A folder of its own, since the workers of a killed build may still be writing to theirs.
        own = Path(tempfile.mkdtemp(dir=work))
        try:
            yield own
        finally:
            with suppress(OSError):
                own.rename(f"{own}-over")  # after a failure, this stops the workers' writing
            shutil.rmtree(work, ignore_errors=True)


def _read_manifest(site: Path) -> Manifest:
    path = site / MANIFEST
    try:
        return msgspec.json.decode(path.read_bytes(), type=Manifest) if path.exists() else {}
    except (msgspec.DecodeError, UnicodeError) as error:
        raise OutputError(
            f"{path} is damaged, so taxogen cannot tell which files are its own. "
            f"Restore it, or build into a new folder that holds only a copy of {FILE_NAME}."
        ) from error


def _hashed(name: str) -> str:
    return _HASHED + fingerprint(os.fsencode(name))


def _renamed(manifest: Manifest, names: Mapping[str, str]) -> Manifest:
    return {
        key: {names.get(name, name): size for name, size in files.items()} for key, files in manifest.items()
    }


def _names(manifest: Manifest) -> Iterator[str]:
    return (name for files in manifest.values() for name in files)


def _list_files(folder: Path, prefix: str = "") -> Iterator[tuple[str, int]]:
    """Names and sizes, leaving out what is always the owner's and following no link."""
    for entry in list(os.scandir(folder)):
        if entry.name.startswith(".") or entry.name in _HARMLESS:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _list_files(Path(entry), f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.stat(follow_symlinks=False).st_size

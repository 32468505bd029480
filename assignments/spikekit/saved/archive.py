"""Opens the zips in a submission, in memory, so that no path or link in one touches the disk."""

import io
import re
import stat
import zipfile

from spikekit.saved.cells import Unreadable

MAX_BYTES = 200 * 2**20
MAX_FILES = 5000
MAX_DEPTH = 3
CLUTTER = re.compile(
    r"(^|/)(\.[^./][^/]*|__MACOSX|__pycache__|site-packages|Thumbs\.db|desktop\.ini)(/|$)"
)


def is_clutter(name: str) -> bool:
    """Hidden files, checkpoints, virtual environments and what file managers leave behind."""
    return bool(CLUTTER.search(name))


def path_parts(member: zipfile.ZipInfo) -> list[str]:
    """A member's folders and name, less any that would climb out of the zip."""
    return [part for part in re.split(r"[/\\]", member.filename) if part.strip(".")]


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Never more than the member declares, even if it expands to more."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("unusual compression method")  # zipfile cannot bound the others
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def unpack(files: dict[str, bytes]) -> tuple[dict[str, bytes], list[str]]:
    """Every file, with zips opened, and what is wrong with any zip that would not open."""
    found: dict[str, bytes] = {}
    problems: list[str] = []
    pending = [(name, content, 0) for name, content in sorted(files.items())]
    size, count = sum(map(len, files.values())), len(files)
    _refuse_excess(size, count)
    while pending:
        name, content, depth = pending.pop()
        if is_clutter(name):
            continue
        if not _is_zip(name, content):
            found[name] = content
        elif depth == MAX_DEPTH:
            problems.append(f"{name} is zipped more than {MAX_DEPTH} times over")
        else:
            try:
                with zipfile.ZipFile(io.BytesIO(content)) as archive:
                    members = _members(archive)
                    size += sum(member.file_size for member in members.values())
                    _refuse_excess(size, count := count + len(members))
                    for inner, member in members.items():
                        pending.append((f"{name}/{inner}", read_member(archive, member), depth + 1))
            except Unreadable:
                raise
            except Exception as error:  # zipfile has an exception type for each kind of damage
                problems.append(f"{name} is a damaged or unusual zip ({str(error)[:100]})")
    return dict(sorted(found.items())), problems


def _is_zip(name: str, content: bytes) -> bool:
    is_document = name.lower().endswith((".npz", ".docx", ".xlsx", ".pptx", ".odt", ".pages"))
    return content.startswith((b"PK\3\4", b"PK\5\6")) and not is_document


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members = {}
    for member in archive.infolist():
        name = "/".join(path_parts(member))
        is_file = not member.is_dir() and not stat.S_ISLNK(member.external_attr >> 16)
        if name and is_file and not is_clutter(name):
            while name in members:
                name = f"{name} (again)"
            members[name] = member
    return members


def _refuse_excess(size: int, count: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"the submission unpacks to more than {MAX_BYTES // 2**20} MB")
    if count > MAX_FILES:
        raise Unreadable(f"the submission holds more than {MAX_FILES} files")

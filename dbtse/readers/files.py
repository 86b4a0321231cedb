"""A file on disk as readers see it: decompressed, decoded, and readable more than once."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, AnyStr, BinaryIO, TextIO

from dbtse.errors import InputError
from dbtse.readers import limits

UNDECODABLE = "\ufdd0"
"""A Unicode noncharacter that stands for bytes that the encoding has no reading of."""
codecs.register_error("dbtse.mark", lambda error: (UNDECODABLE, error.end))

STDIN = "standard input"
HEAD_SIZE = 64 * 1024
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
_ASCII = bytes(range(128))
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
_UNPACKERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


@dataclass
class LocalFile:
    path: Path
    name: str
    named_encoding: str | None = None
    mapped_columns: Sequence[str] = ()
    note: Callable[[str], None] = lambda message: None
    bytes_read: int = 0
    """How far into the file on disk the latest read went, for progress."""
    encoding_used: str | None = None

    @property
    def suffix(self) -> str:
        """Lower-case, with no dot, and not counting compression."""
        name = Path(self.name.lower().partition("?")[0] if "://" in self.name else self.name.lower())
        return (Path(name.stem) if name.suffix in COMPRESSED_SUFFIXES else name).suffix.removeprefix(".")

    @property
    def encoding(self) -> str:
        if self.encoding_used is None:
            name = codecs.lookup(self.named_encoding or _detected_encoding(self.binary())).name
            self.encoding_used = "utf-8" if name == "utf-8-sig" else name
        return self.encoding_used

    def binary(self) -> BinaryIO:
        try:
            disk = self.path.open("rb")
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from None
        return io.BufferedReader(_Unpacked(self, disk), 256 * 1024)

    def text(self) -> TextIO:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        return io.TextIOWrapper(self.binary(), encoding, errors="dbtse.mark", newline="")


def _detected_encoding(stream: BinaryIO) -> str:
    import chardet

    with stream:
        sample = _sample(stream)
    found = chardet.detect(
        sample,
        compat_names=False,
        prefer_superset=not sample.isascii(),
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        exclude_encodings=["utf-7", "hz"],  # which plain ASCII with a + or a ~ can pass for
    )["encoding"]
    return "utf-8" if found in (None, "ascii") else str(found)


def _sample(stream: BinaryIO) -> bytes:
    """The opening, and lines that are not ASCII: the first accent may be far into the file."""
    sample = stream.read(1024)
    if b"\0" in sample[:4] or sample.startswith((b"\xff\xfe", b"\xfe\xff")):
        return sample + stream.read(HEAD_SIZE)
    sample += stream.readline(HEAD_SIZE)
    while len(sample) < HEAD_SIZE and (block := stream.read(HEAD_SIZE) + stream.readline(HEAD_SIZE)):
        if not block.isascii():
            sample += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    sample = sample.translate(None, _CONTROLS)
    # One damaged row should be rejected, and not decide how all the others are read.
    sound = sample.decode("utf-8", "ignore").encode()
    return sound if len(sound.translate(None, _ASCII)) > 4 * (len(sample) - len(sound)) else sample


def decoded(content: bytes) -> str:
    return content.decode(_detected_encoding(io.BytesIO(content)), "replace")


class _Unpacked(io.RawIOBase):
    def __init__(self, file: LocalFile, disk: io.BufferedReader) -> None:
        self._file, self._disk = file, disk
        magic = disk.peek(8)
        self._stream = next((unpack(disk) for m, unpack in _UNPACKERS.items() if magic.startswith(m)), disk)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._stream is self._disk

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto(buffer)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"{self._file.name} is damaged or cut short: {error}.") from None
        self._file.bytes_read = self._disk.tell()
        limits.check_expansion(self._file.name, self._file.bytes_read, self._stream.tell())
        return count

    def close(self) -> None:
        self._stream.close()
        self._disk.close()
        super().close()


def bounded_lines(stream: IO[AnyStr]) -> Iterator[AnyStr]:
    """Lines; one that is longer than a record may be is cut just past that limit."""
    size = limits.RECORD_SIZE + 1
    while line := stream.readline(size):
        yield line
        while len(line) == size and line[-1] not in (10, "\n"):
            line = stream.readline(size)


def whole(stream: IO[AnyStr], name: str) -> AnyStr:
    """All of a document that has to be parsed in one piece."""
    with stream:
        blocks = [stream.read(limits.MIB)]
        while blocks[-1]:
            blocks.append(stream.read(limits.MIB))
            if len(blocks) > limits.RECORD_SIZE // limits.MIB + 1:
                raise InputError(f"{name}: {limits.TOO_LARGE}.")
    return blocks[-1].join(blocks)


def seekable(stream: BinaryIO, name: str) -> BinaryIO:
    if not stream.seekable():
        stream.close()
        raise InputError(f"{name} cannot be read while it is compressed a second time. Decompress it first.")
    return stream

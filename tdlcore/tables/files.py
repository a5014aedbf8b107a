"""From a file to its rows of cells. What the cells mean is decided elsewhere."""

from collections.abc import Sequence
from pathlib import Path

from tdlcore.tables.cells import Sheet
from tdlcore.tables.delimited import read_delimited
from tdlcore.tables.workbooks import read_workbook

#: The largest file that is read, in bytes. A workbook counts as what it unpacks to.
MAX_BYTES = 100_000_000

# Formats that are not read: their suffixes, their first bytes, and what to do about them.
_UNPACK = "unpack it first"
_SAVE = "save it as xlsx or CSV"
_LOAD = "load it with pandas, or save it as CSV"
_OTHER_FORMATS = {
    "a gzip archive": ((".gz",), (b"\x1f\x8b",), _UNPACK),
    "a compressed archive": ((".bz2", ".xz", ".zst", ".7z", ".tar"), (b"\xfd7zXZ",), _UNPACK),
    "a Parquet file": ((".parquet",), (b"PAR1\x15",), _LOAD),
    "a Feather file": ((".feather", ".arrow"), (b"ARROW1\0",), _LOAD),
    "an SPSS, Stata or SAS file": ((".sav", ".dta", ".sas7bdat"), (), _LOAD),
    "an SQLite database": ((), (b"SQLite format 3\0",), _LOAD),
    "a PDF": ((".pdf",), (b"%PDF-",), "export the table itself as CSV"),
    "an OpenDocument workbook (ods)": ((".ods",), (), _SAVE),
    "a binary workbook (xlsb)": ((".xlsb",), (), _SAVE),
    "a Numbers workbook": ((".numbers",), (), _SAVE),
    "an old workbook (xls), or one with a password": ((".xls",), (b"\xd0\xcf\x11\xe0",), _SAVE),
    "a zip archive": ((".zip",), (b"PK\x03\x04",), _UNPACK),
}


def read_cells(
    path: Path,
    wanted: Sequence[str],
    sheet: str | None,
    separator: str | None,
    encoding: str | None,
) -> Sheet:
    """Return the rows that are not empty, what was found out about the file, and notes.

    The ``wanted`` names of columns show which sheet, or which separator, is the right one.
    """
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"cannot read {str(path)!r}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise ValueError(f"the file is over the limit of {MAX_BYTES:,} bytes: use a sample")
    if not content:
        raise ValueError("the file is empty")
    suffix = path.suffix.lower()
    if content.startswith(b"PK") and b"xl/workbook.xml" in content:
        return read_workbook(content, wanted, sheet, MAX_BYTES)
    for name, (suffixes, starts, cure) in _OTHER_FORMATS.items():
        if suffix in suffixes or content.startswith(starts):
            raise ValueError(f"{path.name} is {name}, and not CSV, TSV or xlsx: {cure}")
    if suffix in (".xlsx", ".xlsm"):
        raise ValueError(f"{path.name} is not a workbook, or is damaged: {_SAVE}")
    return read_delimited(content, wanted, separator, encoding)

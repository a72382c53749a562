"""Which reader a file needs."""

import re

from lego_core.data.options import ReadOptions
from lego_core.data.readers.arff import read_arff
from lego_core.data.readers.dataframes import read_json, read_parquet, read_statistics_file
from lego_core.data.readers.delimited import read_delimited
from lego_core.data.readers.excel import is_workbook, read_workbook
from lego_core.data.readers.files import File
from lego_core.data.readers.libsvm import looks_like_libsvm, read_libsvm
from lego_core.data.table import Grid, Table
from lego_core.errors import LegoError

EXTENSIONS = (
    *("csv", "tsv", "tab", "txt", "dat", "data", "xlsx", "xlsm", "xls", "parquet", "pq"),
    *(
        "arff",
        "xml",
        "libsvm",
        "svm",
        "svmlight",
        "jsonl",
        "ndjson",
        "json",
        "dta",
        "sav",
        "zsav",
        "gz",
        "bz2",
        "zip",
    ),
)
# Formats that are named in the refusal: their files' endings, and how their content starts.
_OTHERS = {
    "R data": (".rds .rda .rdata", rb"RD[AXB][23]\n|X\n\0\0\0"),
    "a SAS file": (".sas7bdat .xpt", rb"HEADER RECORD\*{7}"),
    "an SPSS portable file": (".por", None),
    "a MATLAB file": (".mat", rb"MATLAB \d\.\d MAT-file"),
    "an HDF5 file": (".h5 .hdf5", rb"\x89HDF"),
    "a NumPy file": (".npy .npz", rb"\x93NUMPY"),
    "a Python pickle, which could run code": (".pkl .pickle .joblib", rb"\x80[\2-\5][\x95c}\]]"),
    "a Feather file": (".feather .arrow", rb"ARROW1\0"),
    "a database": (".sqlite .db .mdb .accdb .dbf", rb"SQLite format 3\0"),
    "a 7z, RAR, xz, zstd or tar archive": (
        ".7z .rar .xz .zst .tar",
        rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|\(\xb5/\xfd|.{257}ustar[\0 ]",
    ),
    "a document": (".pdf .doc .docx .md .rtf", rb"%PDF-|\{\\rtf"),
    "a picture": (".png .jpg .jpeg", rb"\x89PNG|\xff\xd8\xff"),
    "a web page or XML": (".html .htm", rb"(?i:\W{0,20}<(!doctype|html|table|\?xml)\b)"),
}
NOT_TABLES = {suffix for suffixes, _ in _OTHERS.values() for suffix in suffixes.split()}
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_ARFF = re.compile(r"(?:\s*+%.*+)*+\s*+@(relation|attribute)\s", re.IGNORECASE)


def read(file: File, options: ReadOptions) -> Table | list[Grid]:
    """A table if the format names its columns. The content tells the format, since names are often wrong."""
    if file.content.startswith(b"PAR1") or file.suffix == ".parquet":
        return read_parquet(file)
    if file.content.startswith(b"<stata_dta>") or file.suffix == ".dta":
        return read_statistics_file(file, "Stata")
    if file.content.startswith((b"$FL2", b"$FL3")) or file.suffix in (".sav", ".zsav"):
        return read_statistics_file(file, "SPSS")
    for name, (suffixes, start) in _OTHERS.items():
        if file.suffix in suffixes.split() or (start and re.match(start, file.content, re.DOTALL)):
            raise LegoError(
                f"{file.name} is {name}, and that format is not read. Save it as CSV, Excel, Parquet, "
                "JSON Lines, Stata, SPSS, ARFF or LIBSVM."
            )
    if is_workbook(file):
        return read_workbook(file, options)
    if file.suffix in (".json", ".jsonl", ".ndjson") or _JSON.match(file.text):
        return read_json(file)
    if file.suffix == ".arff" or _ARFF.match(file.text):
        return read_arff(file)
    if file.suffix in (".libsvm", ".svm", ".svmlight") or (
        not options.separator and looks_like_libsvm(file.text)
    ):
        return read_libsvm(file)
    return [read_delimited(file, options)]

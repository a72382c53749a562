"""Which reader a file needs."""

import re

from lego_core.data.options import ReadOptions
from lego_core.data.readers.arff import read_arff
from lego_core.data.readers.dataframes import read_parquet
from lego_core.data.readers.delimited import read_delimited
from lego_core.data.readers.excel import is_workbook, read_workbook
from lego_core.data.readers.files import File
from lego_core.data.readers.libsvm import looks_like_libsvm, read_libsvm
from lego_core.data.table import Grid, Table
from lego_core.errors import LegoError

EXTENSIONS = (
    *("csv", "tsv", "tab", "txt", "dat", "data", "xlsx", "xlsm", "xls", "parquet", "pq"),
    *("arff", "xml", "libsvm", "svm", "svmlight", "gz", "bz2", "zip"),
)
NOT_TABLES = {
    ".json",
    ".jsonl",
    ".html",
    ".htm",
    ".pdf",
    ".docx",
    ".md",
    ".sav",
    ".dta",
    ".rds",
    ".pkl",
    ".npy",
}
_WEB_PAGE = re.compile(rb"\W{0,20}<(!doctype|html|table|\?xml)\b", re.IGNORECASE)
_ARFF = re.compile(r"(?:\s*+%.*+)*+\s*+@(relation|attribute)\s", re.IGNORECASE)


def read(file: File, options: ReadOptions) -> Table | list[Grid]:
    """A table if the format names its columns. The content tells the format, since names are often wrong."""
    if file.content.startswith(b"PAR1") or file.suffix == ".parquet":
        return read_parquet(file)
    if is_workbook(file):
        return read_workbook(file, options)
    if file.suffix in NOT_TABLES or _WEB_PAGE.match(file.content):
        raise LegoError(
            f"{file.name} is not a format that can be read. Save it as CSV, Excel, Parquet, ARFF or LIBSVM."
        )
    if file.suffix == ".arff" or _ARFF.match(file.text):
        return read_arff(file)
    if file.suffix in (".libsvm", ".svm", ".svmlight") or (
        not options.separator and looks_like_libsvm(file.text)
    ):
        return read_libsvm(file)
    return [read_delimited(file, options)]

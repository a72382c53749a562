"""The public benchmarks of the Mulan repository: found in LEGO_DATA_DIR, or downloaded once."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from lego_core.data.dataset import Dataset
from lego_core.data.frames import as_labels
from lego_core.data.readers.arff import read_arff
from lego_core.data.readers.files import read_file
from lego_core.data.readers.mulan import name_labels
from lego_core.errors import LegoError
from lego_core.storage import workspace

URL = "https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/"
CHECKSUMS = Path(__file__).with_name("benchmarks.sha256")
_SPLIT = ("-train", "-test")


@dataclass(frozen=True)
class Benchmark:
    title: str
    about: str
    credit: str
    fingerprint: str  # so that a run or a model recognises it without a download
    parts: tuple[str, ...] = ("",)  # the endings of its ARFF files' names, in the published order of the rows


BENCHMARKS = {
    "emotions": Benchmark(
        "Emotions",
        "Music clips, labelled with their moods.",
        "Trohidis et al. 2008",
        "a27644c0dab5682df5364379ac23cec6",
        _SPLIT,
    ),
    "scene": Benchmark(
        "Scene",
        "Photographs, labelled with the scenery in them.",
        "Boutell et al. 2004",
        "3f41e1477fc4cd242804f3ba2ec015c8",
        _SPLIT,
    ),
    "yeast": Benchmark(
        "Yeast",
        "Yeast genes, labelled with their functions.",
        "Elisseeff and Weston 2001",
        "5d62c7c4bfeb6c1ab239459d9514dbc0",
        _SPLIT[::-1],
    ),
    "flags": Benchmark(
        "Flags",
        "Countries, labelled with the colours of their flags.",
        "Gonçalves et al. 2013",
        "9fd26381d25738560451502f3f63e6cd",
    ),
    "foodtruck": Benchmark(
        "Foodtruck",
        "Customers, labelled with the food they like.",
        "Rivolli et al. 2017",
        "f12b70dc15cbe14aa8792018b2de28d2",
    ),
    "birds": Benchmark(
        "Birds",
        "Recordings, labelled with the birds heard.",
        "Briggs et al. 2013",
        "46dc57935f7ab58bcf9d1962f80cef5c",
        _SPLIT,
    ),
    "medical": Benchmark(
        "Medical",
        "Clinical reports, labelled with diagnosis codes.",
        "Pestian et al. 2007",
        "ea7d84c7c5dd4bd0d064c15d6e5cfc1f",
    ),
    "enron": Benchmark(
        "Enron",
        "E-mails, labelled with topic, genre and tone.",
        "UC Berkeley Enron Email Analysis Project",
        "6f44e0001beaf680f94575b3b19738c8",
    ),
    "cal500": Benchmark(
        "CAL500",
        "Songs, labelled with words that describe them.",
        "Turnbull et al. 2008",
        "25bd9edcf691fef8094e0a88c3dd5d1a",
    ),
}


def _paths(name: str) -> list[str]:
    return [f"{name}/{name}.xml", *(f"{name}/{name}{part}.arff" for part in BENCHMARKS[name].parts)]


def _cache() -> Path:
    return workspace.home() / "benchmarks"


def _provided(path: str) -> Path | None:
    folder = os.environ.get("LEGO_DATA_DIR")
    return Path(folder, path) if folder and Path(folder, path).is_file() else None


def needs_download(name: str) -> bool:
    return name in BENCHMARKS and not all(
        _provided(path) or (_cache() / path).is_file() for path in _paths(name)
    )


def _fetch(path: str, title: str) -> Path:
    import pooch  # slow to import, and most runs download nothing

    pooch.get_logger().setLevel("WARNING")
    store = pooch.create(_cache(), URL)
    store.load_registry(CHECKSUMS)
    try:
        return Path(store.fetch(path, downloader=pooch.HTTPDownloader(timeout=15)))
    except ValueError as error:
        raise LegoError(
            f"The download of {path} failed its checksum, and was discarded. Try again later."
        ) from error
    except OSError as error:
        raise LegoError(
            f"{title} could not be downloaded from {URL}{path} ({type(error).__name__}). If you are offline, "
            f"connect and try again, or set LEGO_DATA_DIR to a folder that holds {path}. "
            "The teaching sets need no network."
        ) from error


def load_benchmark(name: str) -> Dataset:
    """As published, so that figures can be compared with the literature's: no column is set aside."""
    benchmark = BENCHMARKS[name]
    xml, *files = (read_file(_provided(path) or _fetch(path, benchmark.title)) for path in _paths(name))
    tables = [read_arff(file) for file in files]
    name_labels(first := replace(tables[0], labels=()), xml)
    frame = pd.concat([pd.DataFrame(table.columns) for table in tables], ignore_index=True)
    is_test = np.repeat([part == "-test" for part in benchmark.parts], [len(table.lines) for table in tables])
    return Dataset(
        benchmark.title,
        frame.drop(columns=list(first.labels)),
        as_labels(frame[list(first.labels)].astype(np.int8)),
        test_rows=is_test if is_test.any() else None,
        about=benchmark.about,
        credit=benchmark.credit,
    )

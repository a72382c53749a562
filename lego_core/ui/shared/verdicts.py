"""How findings and their verdicts look, on Mine and on Inspect."""

from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from lego_core.mining.noise import Verdict
from lego_core.mining.subgroup import Subgroup
from lego_core.ui.shared.listing import Heading


class Look(NamedTuple):
    short: str
    colour: Any
    icon: str


LOOKS = {
    Verdict.STANDS_OUT: Look("Stands out", "green", ":material/verified:"),
    Verdict.CRUDE: Look("Crude only", "orange", ":material/alt_route:"),
    Verdict.CHANCE: Look("Could be chance", "gray", ":material/casino:"),
    Verdict.UNTESTED: Look("Not tested", "gray", ":material/help:"),
}
COLUMN = Heading(
    "Verdict",
    help="\n".join(f"{look.short}: {verdict.meaning()}" for verdict, look in LOOKS.items()),
    words={verdict: look.short for verdict, look in LOOKS.items()},
    colours={look.short: look.colour for look in LOOKS.values()},
)


def use_styles() -> None:
    st.html(Path(__file__).with_name("findings.css"))


def show_badge(subgroup: Subgroup) -> None:
    verdict, look = subgroup.verdict, LOOKS[subgroup.verdict]
    meaning = verdict.meaning(adjusted=bool(subgroup.study.covariates))
    st.badge(verdict.value, icon=look.icon, color=look.colour, help=meaning)


def size(subgroup: Subgroup) -> str:
    return f"{subgroup.rows:,} rows ({subgroup.coverage:.1%})"

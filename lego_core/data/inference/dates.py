"""Dates as people write them, day first or month first."""

import re

import numpy as np
import pandas as pd

ORDERS = ("dmy", "mdy")
_MONTH_NAMES = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d{1,6})?)?)\d*\s?(?P<half>[ap]m)?"
    r" ?(?:UTC|[A-Z]{1,3}T)?(?P<zone>Z|[-+]\d\d?(?::?\d\d)?)?)?"
)
_YEAR, _MONTH, _DAY = (
    r"(?P<year>\d{4}|\d\d)",
    r"(?P<month>[^\W\d]{3,10})\.?",
    r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?",
)
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d))?\s?([ap]m)?", re.IGNORECASE)
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)" + _TIME,
        r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])",
        rf"(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/]{_YEAR}{_TIME}",
        # With points, the day comes first everywhere. 1.2.10 is more likely a version than a date.
        rf"(?!\d\.\d+\.\d\d$)(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}{_TIME}",
        rf"(?:\w+, )?{_DAY}[- ]{_MONTH}[- ]{_YEAR}{_TIME}",
        rf"(?P<day>\d\d)(?P<month>[a-z]{{3}})(?P<year>\d{{4}}){_TIME}",  # Stata and SAS
        rf"(?:\w+, )?{_MONTH} {_DAY},? {_YEAR}{_TIME}",
    )
]


def _as_iso(text: str, order: str) -> str | None:
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if not match:
        return None
    parts = {name: value for name, value in match.groupdict().items() if value}
    if "first" in parts:
        parts["day"], parts["month"] = (parts["first"], parts["second"])[:: 1 if order == "dmy" else -1]
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 50 else 1900
    month = int(parts["month"]) if parts["month"].isdecimal() else _MONTHS.get(parts["month"].lower(), 0)
    hour = int(parts.get("hour", 0))
    if "half" in parts:
        hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
    time = f"{hour:02}{parts.get('rest', ':00').replace(',', '.')}{parts.get('zone', '').upper()}"
    return f"{year:04}-{month:02}-{int(parts.get('day', 1)):02}T{time}" if month else None


def from_numbers(numbers: np.ndarray) -> np.ndarray | None:
    """Dates, if the numbers are all a spreadsheet's day counts or all written like 20240131."""
    known = numbers[~np.isnan(numbers)]
    if ((known > 366) & (known < 80_000)).all():
        seconds = pd.to_timedelta((numbers * 86_400).round(), unit="s")
        return (pd.Timestamp("1899-12-30") + seconds).to_numpy("datetime64[us]")
    texts = pd.Series([f"{number:.0f}" if 1e7 < number < 1e8 else "" for number in numbers])
    dates = pd.to_datetime(texts, format="%Y%m%d", errors="coerce")
    return dates.to_numpy("datetime64[us]") if dates.count() == len(known) else None


def as_hours(text: str) -> float | None:
    """A time of day as the hours since midnight."""
    if not (match := _CLOCK.fullmatch(text)):
        return None
    hour, minute, second = (int(part or 0) for part in match.groups()[:3])
    if match[4]:
        hour = hour % 12 + (12 if match[4].lower() == "pm" else 0)
    return hour + minute / 60 + second / 3600


def is_date(text: str) -> bool:
    return (
        5 < len(text) < 60
        and bool(re.search(r"\d\d", text))
        and any(_as_iso(text, order) for order in ORDERS)
    )


def parse_dates(texts: list[str], order: str) -> np.ndarray:
    """NaT where a text is no date in this order. A time with a zone becomes UTC."""
    iso = pd.Series([_as_iso(text, order) for text in texts], dtype=object)
    dates = pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True)
    return dates.dt.tz_localize(None).to_numpy("datetime64[us]")

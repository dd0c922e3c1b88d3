"""Spells Python's values as JSON, with a tag on those that JSON has no type for."""

from __future__ import annotations

import dataclasses
from base64 import b64encode
from collections import deque
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from json import encoder
from pathlib import PurePath
from typing import Any, Callable, Dict, Iterable, Mapping
from uuid import UUID

# The fast one, which is in C and which older stubs lack.
quote: Callable[[str], str] = getattr(encoder, "encode_basestring")
NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


class Unfit(Exception):
    """A value that no column can hold. The message quotes no value."""


def fields(value: Any) -> Mapping[Any, Any] | None:
    """The names and values of a mapping, a named tuple or a dataclass."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(getattr(value, "_fields"), value))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value)}
    return None


def moment(value: datetime) -> str:
    """ISO 8601, with the nanoseconds of a pandas Timestamp."""
    text = datetime.isoformat(value)
    nanoseconds = getattr(value, "nanosecond", 0)
    if not nanoseconds:
        return text
    text = datetime.isoformat(value, timespec="microseconds")
    return f"{text[:26]}{nanoseconds:03}{text[26:]}"


def span(value: timedelta) -> str:
    """An ISO 8601 duration in seconds."""
    length = abs(value)
    nanoseconds = length.microseconds * 1000 + getattr(length, "nanoseconds", 0)
    fraction = f".{nanoseconds:09}".rstrip("0").rstrip(".")
    sign = "-" if value.days < 0 else ""
    return f"{sign}PT{length.days * 86400 + length.seconds}{fraction}S"


def plain(value: Any) -> Any:
    """The value of a built-in type that a value of another type stands for."""
    if isinstance(value, Enum):
        return value.value
    if type(value).__name__ in ("NaTType", "NAType"):
        return None  # How pandas says that a value is missing.
    if isinstance(value, timedelta):
        return span(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value)
    if isinstance(value, date):
        return date(value.year, value.month, value.day)
    if isinstance(value, time):
        return datetime.combine(date.min, value).timetz()
    if isinstance(value, UUID):
        return UUID(int=value.int)
    # NumPy's numbers and arrays. Its dates would become integers.
    dtype = getattr(value, "dtype", None)
    if getattr(dtype, "kind", "?") in "biufU" and getattr(dtype, "char", "") != "g":
        return value.tolist()
    for kind in (int, float, Decimal):
        if isinstance(value, kind):
            return kind(value)
    named = fields(value)
    if named is not None:
        return dict(named)
    if isinstance(value, (list, tuple, deque)):
        return list(value)
    advice = "text, a number, a dict or a list"
    if isinstance(value, (set, frozenset)):
        advice = "a list, with sorted(), since a set has no order"
    raise Unfit(
        f"has a {type(value).__name__}, which Loadlock does not load."
        f" Give it as {advice}."
    )


class Spellings(Dict[type, Callable[[Any], str]]):
    """How to spell the values of each type. Types that are new to it are added."""

    def __missing__(self, kind: type) -> Callable[[Any], str]:
        def spell(value: Any) -> str:
            if isinstance(value, datetime) and value == value:
                return self[datetime](value)
            simpler = plain(value)
            return self[type(simpler)](simpler)

        self[kind] = spell
        return spell


def finite(text: str) -> str:
    if not text[-1].isdigit() or "N" in text:
        raise Unfit(
            "has NaN or an infinity inside a nested value, which JSON cannot hold."
            " Give None or text in its place."
        )
    return text


def key_text(key: Any) -> str:
    text = INSIDE[type(key)](key)
    if text[0] in "[{":
        raise Unfit("has a nested dict with a key that is nested. Give it as text.")
    return text if text[0] == '"' else quote(text)


def members(value: Mapping[Any, Any]) -> str:
    keys = [quote(key) if type(key) is str else key_text(key) for key in value]
    if len(set(keys)) < len(keys):
        raise Unfit("has a nested dict with two keys that are the same as text.")
    pairs = [f"{k}:{INSIDE[type(v)](v)}" for k, v in zip(keys, value.values())]
    return "{" + ",".join(pairs) + "}"


def items(value: Iterable[Any]) -> str:
    return "[" + ",".join([INSIDE[type(item)](item) for item in value]) + "]"


def nested(value: Any) -> str:
    try:
        return '{"j":' + quote(INSIDE[type(value)](value)) + "}"
    except RecursionError:
        raise Unfit(
            "has a value that holds itself, or is nested too deep. Flatten it."
        ) from None


def spell_float(value: float) -> str:
    text = repr(value)
    return NOT_FINITE.get(text, text)


def spell_decimal(value: Decimal) -> str:
    if value.is_finite():
        return f'{{"n":"{value!s}"}}'
    return "NaN" if value.is_nan() else spell_float(float(value))


def spell_datetime(value: datetime) -> str:
    offset = value.utcoffset()
    if offset is None:
        return f'{{"m":"{moment(value)}"}}'
    if offset.seconds % 60 or offset.microseconds:
        # Local mean times, which the engine cannot read.
        value = value.astimezone(timezone.utc)
    return f'{{"z":"{moment(value)}"}}'


def spell_time(value: time) -> str:
    text = value.isoformat()
    return f'{{"t":"{text}"}}' if value.utcoffset() is None else quote(text)


COMMON: dict[type, Callable[[Any], str]] = {
    type(None): lambda value: "null",
    bool: lambda value: "true" if value else "false",
    int: repr,
    str: quote,
}

# Inside a nested value, which is stored as JSON.
INSIDE: Spellings = Spellings(
    {
        **COMMON,
        float: lambda value: finite(repr(value)),
        Decimal: lambda value: finite(str(value)),
        date: lambda value: quote(value.isoformat()),
        time: lambda value: quote(value.isoformat()),
        datetime: lambda value: quote(moment(value)),
        UUID: lambda value: quote(str(value)),
        bytes: lambda value: quote(b64encode(value).decode()),
        dict: members,
        list: items,
        tuple: items,
    }
)

CELLS: Spellings = Spellings(
    {
        **COMMON,
        float: spell_float,
        Decimal: spell_decimal,
        date: lambda value: f'{{"d":"{value.isoformat()}"}}',
        time: spell_time,
        datetime: spell_datetime,
        UUID: lambda value: f'{{"u":"{value}"}}',
        bytes: lambda value: f'{{"y":"{b64encode(value).decode()}"}}',
        dict: nested,
        list: nested,
        tuple: nested,
    }
)


def setting(value: Any) -> Any:
    """A setting as JSON can carry it. A date is an object with an empty key."""
    if isinstance(value, date):
        return {"": value.isoformat()}
    if isinstance(value, timedelta) and not value.microseconds:
        return f"{value.days * 86400 + value.seconds}s"
    if isinstance(value, Decimal):
        return str(value)
    if isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, Mapping) and all(k and type(k) is str for k in value):
        return {key: setting(v) for key, v in value.items() if v is not None}
    if isinstance(value, (set, frozenset)):
        return setting(sorted(value))
    if isinstance(value, (list, tuple)):
        return [setting(item) for item in value]
    raise Unfit(f"has a setting that is a {type(value).__name__}")

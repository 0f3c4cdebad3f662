"""What the stand-ins for `az` and `aliyun` share: a record of calls, throttling, and series by the minute."""

import json
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

Item = dict[str, Any]


def is_throttled(state_file: Path, state: Item) -> bool:
    """Records this call beside the state, and says whether its number is among the state's `throttled`."""
    with state_file.with_suffix(".calls").open("a+", encoding="utf-8") as calls:
        calls.write(json.dumps(sys.argv[1:]) + "\n")
        calls.seek(0)
        return len(calls.readlines()) in state.get("throttled", [])


def points(series: Item, start: str, end: str) -> Iterator[tuple[int, float]]:
    """Each time in seconds with its value, from the start to before the end."""
    first, last = (datetime.fromisoformat(text).timestamp() for text in (start, end))
    for minute, value in enumerate(series["values"]):
        time = series["start"] + 60 * minute
        if first <= time < last and value is not None:
            yield time, value

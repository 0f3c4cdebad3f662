"""A stand-in for the reading commands of `az`, which answers from the file named by AZ_STATE.

It pages, throttles and refuses as Azure does, and has the real command's small defaults.
"""

import argparse
import json
import os
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn

from service import Item, is_throttled, points

LARGEST_PAGE = 2
FLAGS = ["end-time", "filter", "ids", "interval", "method", "metrics", "namespace", "output", "query"]
FLAGS += ["resource", "resource-id", "start-time", "subscription", "top", "url"]


def refuse(code: str, message: str) -> NoReturn:
    sys.exit(f"ERROR: ({code}) {message}\nCode: {code}\nMessage: {message}")


def permit(state: Item, resource: str) -> str:
    if resource.lower() in state["forbidden"]:
        refuse("AuthorizationFailed", f"The client 'someone@example.com' does not have authorization over scope '{resource}'.")
    return resource.lower()


def settings(state: Item, options: argparse.Namespace) -> Item:
    if options.method != "get":
        refuse("AuthorizationFailed", "A reader may not write.")
    url, _, skipped = options.url.removeprefix("https://management.azure.com").partition("&$skiptoken=")
    scope, start = permit(state, url.split("/providers/")[0]), int(skipped or 0)
    listed = [setting for setting in state["settings"] if setting["id"].lower().startswith(f"{scope}/")]
    end = start + LARGEST_PAGE
    following = f"https://management.azure.com{url}&$skiptoken={end}" if end < len(listed) else None
    return {"value": listed[start:end], "nextLink": following}


def metrics(state: Item, options: argparse.Namespace) -> Item:
    name = options.metrics
    series = state["series"].get(f"{permit(state, options.resource)}|{name}|{options.filter or ''}")
    if series is None:
        refuse("BadRequest", f"Failed to find metric configuration for metric: {name}")
    nothing = dict.fromkeys(["average", "count", "maximum", "minimum", "total"])
    data = [
        nothing | {kind.lower(): value for kind in options.aggregation} | {"timeStamp": datetime.fromtimestamp(time, UTC).isoformat()}
        for time, value in points(series, options.start_time, options.end_time)
    ]
    metric = {
        "id": f"{options.resource}/providers/Microsoft.Insights/metrics/{name}",
        "name": {"localizedValue": name, "value": name},
        "timeseries": [{"data": data, "metadatavalues": series.get("dimensions", [])}],
    }
    return {"cost": 0, "interval": "0:01:00", "timespan": f"{options.start_time}/{options.end_time}", "value": [metric]}


def answer(state: Item, options: argparse.Namespace) -> Any:
    match options.command:
        case ["rest"]:
            return settings(state, options)
        case ["resource", "show"]:
            return state["resources"][permit(state, options.ids)]
        case ["monitor", "metrics", "list"]:
            return metrics(state, options)
        case ["monitor", "activity-log", "list"]:
            return state["events"][permit(state, options.resource_id)][::-1][: options.max_events]
    sys.exit(f"ERROR: {options.command} is not a command that only reads.")


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("command", nargs="+")
    parser.add_argument("--aggregation", nargs="+")
    parser.add_argument("--max-events", type=int, default=50)
    for name in FLAGS:
        parser.add_argument(f"--{name}")
    options, file = parser.parse_args(), Path(os.environ["AZ_STATE"])
    state = json.loads(file.read_text(encoding="utf-8"))
    if is_throttled(file, state):
        refuse("TooManyRequests", "Number of 'read' requests for the subscription exceeded. Retry after 10 seconds.")
    print(state["subscription"] if options.command == ["account", "show"] else json.dumps(answer(state, options)))


main()

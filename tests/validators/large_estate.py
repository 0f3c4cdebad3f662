"""Writes an archive for the benchmark, as the Azure script would leave it: `DAYS=30 large_estate.py COUNT FILE`.

Ten different settings are played. The others are copies of them under other names.
"""

import json
import sys
from zipfile import ZIP_DEFLATED, ZipFile

from estates import Plan, add_azure, azure_rule, stamp
from service import Item

NAME = "plan-000000"


def metrics(setting: str, resource: str, metric: str, values: list[float]) -> str:
    data = [{"average": value, "timeStamp": stamp(minute, "%Y-%m-%dT%H:%M:00+00:00")} for minute, value in enumerate(values)]
    own = {"id": f"{resource}/providers/Microsoft.Insights/metrics/{metric}", "name": {"value": metric}, "timeseries": [{"data": data}]}
    return headed(setting, {"interval": "0:01:00", "value": [own]})


def headed(setting: str, reply: object) -> str:
    return "\n".join(json.dumps(part, separators=(",", ":")) for part in ({"Of": setting}, reply))


def files(kind: int) -> dict[str, str]:
    state: Item = {"settings": [], "resources": {}, "series": {}, "events": {}}
    properties = add_azure(state, Plan(NAME, peak=3 + kind * 0.7, minimum=2 + kind % 3), "large")
    setting, target = state["settings"][0]["id"], properties["targetResourceUri"]
    cpu, sizes = (series["values"] for series in state["series"].values())
    properties["profiles"][0]["rules"].append(azure_rule(target, "MemoryPercentage", "Increase", 80))
    return {
        "setting": json.dumps(state["settings"] + list(state["resources"].values())),
        "history": headed(setting, state["events"][setting.lower()]),
        "cpu": metrics(setting, target, "CpuPercentage", cpu),
        "memory": metrics(setting, target, "MemoryPercentage", [round(35 + value / 4, 2) for value in cpu]),
        "capacity": metrics(setting, setting, "ObservedCapacity", sizes),
    }


kinds = [files(kind) for kind in range(10)]
with ZipFile(sys.argv[2], "w", ZIP_DEFLATED, compresslevel=3) as archive:
    for number in range(int(sys.argv[1])):
        for part, text in kinds[number % len(kinds)].items():
            archive.writestr(f"{number}-{part}.json", text.replace(NAME, f"plan-{number}"))

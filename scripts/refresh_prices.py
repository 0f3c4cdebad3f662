#!/usr/bin/env python3
"""Brings the prices in src/azure/sizes.tsv up to date, from Azure's public price list. It needs no sign-in."""

import argparse
import csv
import datetime
import json
import sys
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

Item = dict[str, Any]
Row = dict[str, str]

SERVICES = {"service-bus": "Service Bus", "app-service-plan": "Azure App Service", "scale-set": "Virtual Machines"}


def fetch(address: str, conditions: list[str]) -> list[Item]:
    """Every item that meets the conditions, from all pages."""
    query = urllib.parse.urlencode({"api-version": "2023-01-01-preview", "$filter": " and ".join(conditions)})
    items: list[Item] = []
    page: str | None = f"{address}?{query}"
    while page:
        with urllib.request.urlopen(page, timeout=60) as reply:
            body = json.load(reply)
        items += body["Items"]
        page = body.get("NextPageLink")
    return items


def plain(name: str) -> str:
    """The list spells one size as `P1 v3` and the next as `P1v4`."""
    return name.replace(" ", "").lower()


def is_price_of(row: Row, item: Item) -> bool:
    if row["kind"] == "service-bus":
        return bool(item["meterName"] == "Premium Messaging Unit")
    if row["kind"] == "app-service-plan":
        is_linux = item["productName"].endswith("Linux")
        return plain(item["skuName"]) == plain(row["name"]) and is_linux == (row["system"] == "linux")
    is_interruptible = "Spot" in item["skuName"] or "Low Priority" in item["skuName"]
    is_windows = item["productName"].endswith(" Windows")
    return item["armSkuName"] == row["name"] and not is_interruptible and is_windows == (row["system"] == "windows")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--region", default="eastus")
    parser.add_argument("--file", type=Path, default=Path(__file__).parent.parent / "src/azure/sizes.tsv")
    parser.add_argument("--address", default="https://prices.azure.com/api/retail/prices")
    options = parser.parse_args()

    with options.file.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    replies: dict[tuple[str, ...], list[Item]] = {}
    left_alone = []
    # A row without a system is a tier, which has a ceiling and no price of its own.
    for row in (row for row in rows if row["system"] or row["kind"] == "service-bus"):
        conditions = [f"serviceName eq '{SERVICES[row['kind']]}'", f"armRegionName eq '{options.region}'", "priceType eq 'Consumption'"]
        if row["kind"] == "scale-set":
            conditions.append(f"armSkuName eq '{row['name']}'")
        if tuple(conditions) not in replies:
            replies[tuple(conditions)] = fetch(options.address, conditions)
        matches = [item for item in replies[tuple(conditions)] if is_price_of(row, item)]
        prices = {item["retailPrice"] for item in matches}
        if len(prices) != 1:
            left_alone.append(f"{row['name']} {row['system']}: {len(prices)} prices match, so it keeps the one that it has.")
            continue
        today = datetime.datetime.now(datetime.UTC)
        row["usd_an_hour"] = str(prices.pop())
        row["region"] = matches[0].get("location", options.region)
        row["date"] = f"{today.day} {today:%B %Y}"
        row["source"] = "Azure's retail price list"

    with options.file.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    for line in left_alone:
        print(line, file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())

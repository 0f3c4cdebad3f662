"""Checks each argument and block of some Terraform files against the names that pulumi-alicloud has.

That package is generated from the Terraform provider, which is itself not needed. It makes the names of repeated
blocks plural.
"""

import inspect
import re
import sys
from pathlib import Path
from typing import Any

from pulumi_alicloud import ess


def arguments(kind: str) -> Any:
    return inspect.signature(getattr(ess, f"{kind}Args").__init__).parameters


def camel(name: str) -> str:
    return name.title().replace("_", "")


for path in sys.argv[1:]:
    text = Path(path).read_text(encoding="utf-8")
    resources = re.findall(r'^resource "alicloud_ess_(\w+)" .*?\n(.*?)^}', text, re.DOTALL | re.MULTILINE)
    if not resources:
        sys.exit(f"{path}: no resources")
    for resource, body in resources:
        kinds, given = [camel(resource)], set()
        for line in re.sub(r"  lifecycle {.*?}", "", body, flags=re.DOTALL).split("\n"):
            name = line.split()[0] if line.strip() else ""
            if name == "}":
                kinds.pop()
            elif name:
                known = arguments(kinds[-1])
                if name not in known and not (line.endswith("{") and f"{name}s" in known):
                    sys.exit(f"{path}: {kinds[-1]} has no {name}")
                given.add(name)
                if line.endswith("{"):
                    kinds.append(kinds[-1] + camel(name.removesuffix("s")))
        for name, parameter in list(arguments(kinds[0]).items())[1:]:
            if parameter.default is parameter.empty and name not in given:
                sys.exit(f"{path}: {kinds[0]} needs {name}")

"""Validates each resource of some ARM files against the published schemas in a folder."""

import json
import sys
from pathlib import Path
from urllib.parse import urlparse

from jsonschema import Draft4Validator
from referencing import Registry, Resource
from referencing.jsonschema import DRAFT4

SCHEMAS = Path(sys.argv[1])


def local_copy(address: str) -> Resource[dict[str, object]]:
    """The schemas refer to each other by web address, and nothing is fetched."""
    file = SCHEMAS / urlparse(address).path.removeprefix("/schemas/")
    return DRAFT4.create_resource(json.loads(file.read_text(encoding="utf-8")))


registry = Registry(retrieve=local_copy)  # type: ignore[call-arg]

for path in sys.argv[2:]:
    document = json.loads(Path(path).read_text(encoding="utf-8"))
    for resource in document.get("resources", [document]):
        provider, kind = resource["type"].split("/", 1)
        file = f"https://schema.management.azure.com/schemas/{resource['apiVersion']}/{provider}.json"
        # The folder has no schemas for alerts, which Bicep and the Terraform provider judge.
        if kind.endswith("Alerts"):
            continue
        schema = {"$ref": f"{file}#/resourceDefinitions/{kind.replace('/', '_')}"}
        Draft4Validator(schema, registry=registry).validate(resource)

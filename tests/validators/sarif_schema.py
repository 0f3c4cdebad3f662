"""Holds a SARIF log against the published schema. Usage: sarif_schema.py SCHEMA LOG"""

import json
import sys
from pathlib import Path

import jsonschema

schema, log = (json.loads(Path(path).read_text(encoding="utf-8")) for path in sys.argv[1:])
jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())

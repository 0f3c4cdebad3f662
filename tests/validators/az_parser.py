"""Passes each recorded call, a JSON list on a line of a file, through the parser of the real `az`. None is carried out."""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn
from unittest import mock

from azure.cli.core import get_default_cli
from azure.cli.core.commands import AzCliCommandInvoker


class Parsed(BaseException):
    """Ends a call before it would need an account or a network."""


def stop(*_: Any) -> NoReturn:
    raise Parsed


def is_accepted(call: list[str]) -> bool:
    try:
        get_default_cli().invoke(call)
    except Parsed:
        return True
    except SystemExit:
        pass
    return False


def form_of(call: list[str]) -> str:
    """Calls differ in form by all but their ids and their times."""
    return " ".join(word for word in call if "/" not in word and ":" not in word)


calls = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
with tempfile.TemporaryDirectory() as settings, mock.patch.object(AzCliCommandInvoker, "_validation", stop):
    os.environ.update(
        AZURE_CONFIG_DIR=settings, AZURE_CORE_COLLECT_TELEMETRY="no", AZURE_CORE_CHECK_VERSION="no", AZURE_EXTENSION_USE_DYNAMIC_INSTALL="no"
    )
    for form, call in {form_of(call): call for call in calls}.items():
        print("accepted" if is_accepted(call) else "REFUSED", form)

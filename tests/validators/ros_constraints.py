"""Builds each resource of some ROS templates with Alibaba's own library, which checks its properties."""

import inspect
import json
import sys
from pathlib import Path
from typing import Any

import ros_cdk_core
import ros_cdk_ess

# What a stack would put in place of a reference.
STAND_INS: dict[str, Any] = {"VSwitchIds": ["vsw-1"], "NotificationArn": "acs:ess:cn-hangzhou:1:cloudmonitor"}


def plain(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [plain(name, item) for item in value]
    if not isinstance(value, dict):
        return value
    if any(key == "Ref" or key.startswith("Fn::") for key in value):
        return STAND_INS.get(name, "made-by-the-stack")
    return {key[0].lower() + key[1:]: plain(key, member) for key, member in value.items()}


for path in sys.argv[1:]:
    app = ros_cdk_core.App()
    stack = ros_cdk_core.Stack(app, "stack")
    for label, resource in json.loads(Path(path).read_text(encoding="utf-8"))["Resources"].items():
        kind = resource["Type"].removeprefix("ALIYUN::ESS::")
        properties = getattr(ros_cdk_ess, f"Ros{kind}Props")
        names = {name.replace("_", ""): name for name in inspect.signature(properties).parameters}
        given = {names[key.lower()]: plain(key, value) for key, value in resource["Properties"].items()}
        getattr(ros_cdk_ess, f"Ros{kind}")(stack, label, properties(**given), True)
    app.synth()

"""A stand-in for `aliyun` that keeps its state in the file named by ALIYUN_STATE.

It refuses duplicate names, pages its replies in the shapes of API 2014-08-28, throttles, and logs each change. If
ALIYUN_SCHEMAS names the command line's own metadata, every parameter of a call that is described there is judged by it.
"""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from service import Item, is_throttled, points


class Sort(NamedTuple):
    id_key: str
    name_key: str
    prefix: str
    list_key: str
    item_key: str


SORTS = {
    "ScalingGroup": Sort("ScalingGroupId", "ScalingGroupName", "asg", "ScalingGroups", "ScalingGroup"),
    "ScalingRule": Sort("ScalingRuleId", "ScalingRuleName", "asr", "ScalingRules", "ScalingRule"),
    "Alarm": Sort("AlarmTaskId", "Name", "alarm", "AlarmList", "Alarm"),
    "ScheduledTask": Sort("ScheduledTaskId", "ScheduledTaskName", "task", "ScheduledTasks", "ScheduledTask"),
    "ScalingActivity": Sort("ScalingActivityId", "", "asa", "ScalingActivities", "ScalingActivity"),
    "ScalingConfiguration": Sort("ScalingConfigurationId", "", "asc", "ScalingConfigurations", "ScalingConfiguration"),
    "ScalingInstance": Sort("InstanceId", "", "i", "ScalingInstances", "ScalingInstance"),
    "NotificationConfiguration": Sort(
        "NotificationArn", "NotificationArn", "", "NotificationConfigurationModels", "NotificationConfigurationModel"
    ),
}
NUMBERS = re.compile(
    r"M..Size|Desired.*|.*Cooldown|AdjustmentValue|.*Magnitude|.*Warmup|.*Bound|ScalingAdjustment|TargetValue"
    r"|.*Count|Period|Threshold|GroupId|M..Value|LaunchExpirationTime|Page.*"
)
# Fewer than is asked for, so that a script which reads one page is caught.
LARGEST_PAGE = 2
UNDESCRIBED = ["DescribeScalingConfigurations", "DescribeScalingInstances", "DescribeMetricList", "GetCallerIdentity"]


def refuse(message: str) -> NoReturn:
    sys.exit(f"ERROR: SDK.ServerError\nErrorCode: {message}")


def flags_of(words: list[str]) -> dict[str, str]:
    flags: dict[str, str] = {}
    while words:
        name, equals, value = words.pop(0).removeprefix("--").partition("=")
        if not equals and name != "force":
            value = words.pop(0)
            if value.startswith("-"):
                refuse(f"{value} is read as a flag")
        if name in flags:
            refuse(f"--{name} is given twice")
        flags[name] = value
    return flags


def is_known(name: str, parameters: list[Item]) -> bool:
    for parameter in parameters:
        if parameter["type"] != "RepeatList":
            if name == parameter["name"]:
                return True
        elif listed := re.fullmatch(rf"{parameter['name']}\.[1-9]\d*(?:\.(.+))?", name):
            inner = parameter.get("sub_parameters", [])
            return is_known(listed[1], inner) if listed[1] else not inner
    return False


def judge(action: str, flags: dict[str, str], forced: bool) -> None:
    folder = os.environ.get("ALIYUN_SCHEMAS")
    if not folder or action in UNDESCRIBED:
        return
    parameters = json.loads(Path(folder, f"{action}.json").read_text(encoding="utf-8"))["parameters"]
    for name in flags:
        if not is_known(name, parameters) and not (forced and name == "AlarmOptions.Period"):
            refuse(f"--{name} is not a valid parameter of {action}")
    for parameter in parameters:
        if parameter["required"] and not any(name.split(".")[0] == parameter["name"] for name in flags):
            refuse(f"{action} needs --{parameter['name']}")


def typed(key: str, text: str) -> Any:
    return json.loads(text) if NUMBERS.fullmatch(key) or key in ("TaskEnabled", "DisableScaleIn") else text


def as_reply(flags: dict[str, str]) -> Item:
    """Lists become plural and wrapped."""
    item: Item = {}
    for name, text in flags.items():
        head, *rest = name.split(".")
        if not rest or not rest[0].isdigit():
            item[name] = typed(name.split(".")[-1], text)
            continue
        single = head.removesuffix("s")
        entries = item.setdefault(f"{single}s", {single: []})[single]
        if len(entries) < int(rest[0]):
            entries.append({} if rest[1:] else text)
        if rest[1:]:
            entries[-1][rest[1]] = typed(rest[1], text)
    return item


def described(noun: str, items: list[Item], wanted: Item) -> Item:
    sort = SORTS[noun]
    group = wanted.get("ScalingGroupId")
    shown = [dict(item) for item in items if group in (None, item.get("ScalingGroupId"))]
    for item in shown:
        period = item.pop("AlarmOptions.Period", 60)
        if item.get("ScalingRuleType") == "TargetTrackingScalingRule" and wanted.get("ShowAlarmRules") == "true":
            alarm = {"MetricName": item["MetricName"], "Period": period, "Threshold": item["TargetValue"]}
            item["Alarms"] = {"Alarm": [alarm | {"ComparisonOperator": ">"}]}
        if noun == "Alarm":
            own = [{"DimensionKey": "userId", "DimensionValue": "42"}]
            item["Dimensions"] = {"Dimension": own + item.get("Dimensions", {}).get("Dimension", [])}
    if noun == "NotificationConfiguration":
        return {sort.list_key: {sort.item_key: shown}}
    number, size = wanted.get("PageNumber", 1), 50 if noun == "ScalingActivity" else LARGEST_PAGE
    page = shown[(number - 1) * size : number * size]
    return {"PageNumber": number, "PageSize": size, "TotalCount": len(shown), sort.list_key: {sort.item_key: page}}


def metric_list(flags: dict[str, str], state: Item) -> Item:
    """CloudMonitor can refuse in a reply that looks like any other."""
    instances = [dimension["instanceId"] for dimension in json.loads(flags["Dimensions"])]
    if len(instances) > 50 or int(flags["Length"]) > 1440:
        refuse("InvalidParameter")
    if set(instances) & set(state["forbidden"]):
        return {"Code": "403", "Message": "The user is not authorized.", "Success": False}
    found = [
        {"timestamp": 1000 * time, "userId": "42", "instanceId": instance, "Minimum": value, "Maximum": value, "Average": value}
        for instance in instances
        for time, value in points(state["series"][f"{instance}|{flags['MetricName']}"], flags["StartTime"], flags["EndTime"])
    ]
    start = int(flags.get("NextToken", 0))
    end = start + int(flags["Length"])
    following = {"NextToken": str(end)} if end < len(found) else {}
    return {"Code": "200", "Period": flags["Period"], "Success": True, "Datapoints": json.dumps(found[start:end])} | following


def require_sound(noun: str, item: Item, others: list[Item], state: Item) -> None:
    name = SORTS[noun].name_key
    if any(other[name] == item[name] for other in others):
        refuse(f"Invalid{name}.Duplicate")
    aris = [rule["ScalingRuleAri"] for rule in state["ScalingRule"]]
    named = item.get("AlarmActions", {}).get("AlarmAction", []) + [item.get("ScheduledAction")]
    if any(ari and ari not in aris for ari in named):
        refuse("InvalidScalingRuleAri.NotFound")
    if noun == "ScalingGroup" and not item["MinSize"] <= item.get("DesiredCapacity", item["MinSize"]) <= item["MaxSize"]:
        refuse("InvalidParameter.Conflict")


def change(verb: str, noun: str, given: Item, state: Item) -> Item:
    sort, items = SORTS[noun], state[noun]
    if verb == "Create":
        item = given
        if sort.prefix:
            item[sort.id_key] = f"{sort.prefix}-{len(state['log'])}"
        added: dict[str, Item] = {
            "ScalingGroup": {"LifecycleState": "Active", "RegionId": "cn-hangzhou"},
            "ScalingRule": {"ScalingRuleAri": f"ari:acs:ess:cn-hangzhou:42:scalingrule/{item[sort.id_key]}"},
            "Alarm": {"Enable": True},
        }
        item |= added.get(noun, {})
        items.append(item)
    else:
        found = [old for old in items if old[sort.id_key] == given[sort.id_key]]
        item = found[0] if found else refuse("NotFound")
    if verb == "Delete":
        items.remove(item)
        return {}
    if verb in ("Enable", "Disable"):
        item["Enable"] = verb == "Enable"
    if given.pop("DisableDesiredCapacity", None):
        del item["DesiredCapacity"]
    item |= given
    require_sound(noun, item, [other for other in items if other is not item], state)
    return item


def main() -> None:
    _, product, action, *words = sys.argv
    flags = flags_of(words)
    forced, region = flags.pop("force", None) is not None, flags.pop("region", None)
    judge(action, flags, forced)
    if product != "sts" and not (flags.pop("RegionId", None) or region):
        refuse("The call names no region")
    file = Path(os.environ["ALIYUN_STATE"])
    state = {noun: [] for noun in [*SORTS, "log"]} | json.loads(file.read_text(encoding="utf-8"))
    verb, noun = re.split(r"(?<=[a-z])(?=[A-Z])", action, maxsplit=1)
    if is_throttled(file, state):
        refuse("Throttling.User")
    if product == "sts":
        reply = {"AccountId": "42"}
    elif product == "cms":
        reply = metric_list(flags, state)
    elif verb == "Describe":
        noun = re.sub("ies$", "y", noun).removesuffix("s")
        reply = described(noun, state[noun], as_reply(flags))
    else:
        state["log"].append(action)
        reply = change(verb, noun, as_reply(flags), state)
        file.write_text(json.dumps(state), encoding="utf-8")
    print(json.dumps(reply, indent="\t"))


main()

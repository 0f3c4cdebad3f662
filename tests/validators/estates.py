"""Writes the state from which a stand-in serves an estate with planted problems: `estates.py azure|alibaba FILE`.

Production is played here by a few plain lines, so that nothing in the replies comes from Scalewright's own engine.
"""

import json
import math
import os
import random
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from service import Item

DAYS = int(os.environ.get("DAYS", "9"))
START = (int(time.time()) // 86400 - DAYS) * 86400
SCOPE = "/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups"


class Plan(NamedTuple):
    """One instance more when CPU is above 70, and one fewer when it is below `low`."""

    name: str
    peak: float
    minimum: int = 2
    maximum: int = 10
    low: int = 30
    is_on: bool = True


class Run(NamedTuple):
    sizes: list[int]
    cpu: list[float]
    # The minute of each decision, with the sizes before and after.
    actions: list[tuple[int, int, int]]


def played(plan: Plan, window: int, is_azure: bool) -> Run:
    noise, size, run = random.Random(plan.name), plan.minimum, Run([], [], [])
    for minute in range(DAYS * 1440):
        if run.actions and minute == run.actions[-1][0] + 3:
            size = run.actions[-1][2]
        need = plan.peak * (0.1 + 0.9 * math.sin(math.pi * minute / 1440) ** 4) * noise.uniform(0.98, 1.02)
        recent = run.cpu[-window - 1 : -1]
        run.sizes.append(size)
        run.cpu.append(round(min(100.0, 100 * need / size), 2))
        if not plan.is_on or len(recent) < window or (run.actions and minute < run.actions[-1][0] + 10):
            continue
        # Azure judges the mean of its window, and Alibaba Cloud each of its periods.
        lowest, highest = (sum(recent) / window,) * 2 if is_azure else (min(recent), max(recent))
        if lowest > 70 and size < plan.maximum:
            run.actions.append((minute, size, size + 1))
        elif highest < plan.low and size > plan.minimum:
            run.actions.append((minute, size, size - 1))
    return run


def stamp(minute: int, form: str) -> str:
    return datetime.fromtimestamp(START + 60 * minute, UTC).strftime(form)


def azure_rule(resource: str, metric: str, direction: str, threshold: int) -> Item:
    trigger = {"metricName": metric, "metricResourceUri": resource, "threshold": threshold, "dimensions": []}
    trigger |= {"timeGrain": "PT1M", "statistic": "Average", "timeWindow": "PT10M", "timeAggregation": "Average"}
    trigger |= {"operator": "GreaterThan" if direction == "Increase" else "LessThan"}
    return {"metricTrigger": trigger, "scaleAction": {"direction": direction, "type": "ChangeCount", "value": "1", "cooldown": "PT10M"}}


def azure_event(setting: str, target: str, minute: int, old: int, new: int) -> Item:
    return {
        "eventTimestamp": stamp(minute, "%Y-%m-%dT%H:%M:20.441Z"),
        "category": {"value": "Autoscale"},
        "operationName": {"value": f"Microsoft.Insights/AutoscaleSettings/Scale{'up' if new > old else 'down'}/Action"},
        "status": {"value": "Succeeded"},
        "caller": "someone@example.com",
        "correlationId": f"{minute:08}-0000-0000-0000-000000000000",
        "resourceId": setting,
        "properties": {"ResourceName": target, "OldInstancesCount": str(old), "NewInstancesCount": str(new)},
    }


def add_azure(state: Item, plan: Plan, group: str) -> Item:
    setting = f"{SCOPE}/{group}/providers/microsoft.insights/autoscalesettings/{plan.name}"
    target = f"{SCOPE}/{group}/providers/Microsoft.Web/serverfarms/{plan.name}"
    run = played(plan, 10, is_azure=True)
    rules = [azure_rule(target, "CpuPercentage", "Increase", 70), azure_rule(target, "CpuPercentage", "Decrease", plan.low)]
    capacity = {"minimum": str(plan.minimum), "maximum": str(plan.maximum), "default": str(plan.minimum)}
    profile = {"name": "Default", "capacity": capacity, "rules": rules}
    properties = {"enabled": plan.is_on, "targetResourceUri": target, "profiles": [profile]}
    state["settings"].append({"id": setting, "name": plan.name, "location": "West Europe", "properties": properties})
    sku = {"name": "P1v3", "capacity": run.sizes[-1]}
    state["resources"][target.lower()] = {"id": target, "kind": "linux", "sku": sku, "properties": {"reserved": True}}
    state["series"][f"{target.lower()}|CpuPercentage|"] = {"start": START, "values": run.cpu}
    state["series"][f"{setting.lower()}|ObservedCapacity|"] = {"start": START, "values": run.sizes if plan.is_on else []}
    state["events"][setting.lower()] = [azure_event(setting, target, *action) for action in run.actions]
    return properties


def azure() -> Item:
    state: Item = {"subscription": SCOPE.split("/")[2], "settings": [], "resources": {}, "series": {}, "events": {}}
    for plan in Plan("stuck", 5, maximum=4), Plan("sticky", 4, low=2), Plan("off", 1.5, is_on=False), Plan("drifted", 4, minimum=4):
        add_azure(state, plan, "shop")
    hook = {"serviceUri": "https://hooks.example.com/scale?token=hunter2", "properties": {"key": "hunter2"}}
    add_azure(state, Plan("healthy", 4), "shop")["notifications"] = [{"operation": "Scale", "webhooks": [hook]}]
    secret = add_azure(state, Plan("secret", 4), "payments")["targetResourceUri"]
    # Its queue is in a namespace that may not be read. It is here for the calls that a queue needs.
    namespace = f"{SCOPE}/payments/providers/Microsoft.ServiceBus/namespaces/orders"
    state["settings"][-1]["properties"]["profiles"][0]["rules"].append(azure_rule(f"{namespace}/queues/new", "ActiveMessageCount", "Increase", 100))
    return state | {"forbidden": [secret.lower(), namespace.lower()], "throttled": [3, 4, 11]}


def add_alibaba(state: Item, plan: Plan) -> None:
    group, run = {"ScalingGroupId": f"asg-{plan.name}"}, played(plan, 3, is_azure=False)
    bounds = {"MinSize": plan.minimum, "MaxSize": plan.maximum, "TotalCapacity": run.sizes[-1], "DefaultCooldown": 420}
    life = "Active" if plan.is_on else "Inactive"
    state["ScalingGroup"].append(group | bounds | {"ScalingGroupName": plan.name, "RegionId": "cn-hangzhou", "LifecycleState": life})
    state["ScalingConfiguration"].append(group | {"LifecycleState": "Active", "InstanceType": "ecs.g7.large", "UserData": "hunter2"})
    for name, change, operator, threshold in ("out", 1, ">", 70), ("in", -1, "<", plan.low):
        rule = f"asr-{plan.name}-{name}"
        ari = f"ari:acs:ess:cn-hangzhou:42:scalingrule/{rule}"
        adjustment = {"AdjustmentType": "QuantityChangeInCapacity", "AdjustmentValue": change}
        state["ScalingRule"].append(group | adjustment | {"ScalingRuleId": rule, "ScalingRuleAri": ari, "ScalingRuleName": name})
        condition = {"MetricName": "CpuUtilization", "Period": 60, "Statistics": "Average", "ComparisonOperator": operator, "Threshold": threshold}
        alarm = {"AlarmTaskId": f"{rule}-alarm", "Name": name, "EvaluationCount": 3, "Enable": True, "AlarmActions": {"AlarmAction": [ari]}}
        state["Alarm"].append(group | condition | alarm)
    # The first instance stands for all, since they share the load evenly.
    instance = f"i-{plan.name}"
    state["ScalingInstance"].append(group | {"InstanceId": instance})
    state["series"][f"{instance}|CPUUtilization"] = {"start": START, "values": run.cpu}
    state["series"][f"asg-{plan.name}|TotalInstanceCount"] = {"start": START, "values": run.sizes}
    for minute, old, new in reversed(run.actions):
        times = {"StartTime": stamp(minute, "%Y-%m-%dT%H:%MZ"), "EndTime": stamp(minute + 3, "%Y-%m-%dT%H:%MZ")}
        cause = f'An alarm changed the Total Capacity from "{old}" to "{new}".'
        outcome = {"StatusCode": "Successful", "TotalCapacity": str(new), "TriggerSourceType": "Cms", "Cause": cause}
        state["ScalingActivity"].append(group | times | outcome | {"ScalingActivityId": f"asa-{plan.name}-{minute}"})


def alibaba() -> Item:
    nouns = "ScalingGroup", "ScalingConfiguration", "ScalingRule", "Alarm", "ScalingInstance", "ScalingActivity"
    state: Item = {noun: [] for noun in nouns} | {"series": {}}
    plans = Plan("stuck", 5, maximum=4), Plan("sticky", 4, low=2), Plan("off", 1.5, is_on=False), Plan("drifted", 4, minimum=4), Plan("secret", 4)
    for plan in plans:
        add_alibaba(state, plan)
    return state | {"forbidden": ["i-secret"], "throttled": [3, 4, 11]}


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps({"azure": azure, "alibaba": alibaba}[sys.argv[1]]()), encoding="utf-8")

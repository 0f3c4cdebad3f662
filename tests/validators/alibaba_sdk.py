"""Passes each item of some task JSON files through the official SDK's request models.

The SDK drops keys that it does not know, so an item that comes back changed has a wrong key.
"""

import json
import sys
from pathlib import Path

from alibabacloud_ess20220222 import models

REQUESTS = {
    "ScalingGroup": models.CreateScalingGroupRequest,
    "ScalingRules": models.CreateScalingRuleRequest,
    "Alarms": models.CreateAlarmRequest,
    "ScheduledTasks": models.CreateScheduledTaskRequest,
    "NotificationConfigurations": models.CreateNotificationConfigurationRequest,
}

for path in sys.argv[1:]:
    tasks = json.loads(Path(path).read_text(encoding="utf-8"))
    for key, request in REQUESTS.items():
        for item in tasks[key] if isinstance(tasks[key], list) else [tasks[key]]:
            returned = request().from_map(item).to_map()
            # The SDK adds an empty list for each list that was absent.
            kept = {name: value for name, value in returned.items() if value != [] or name in item}
            if kept != item:
                sys.exit(f"{path}: {item} came back as {kept}")

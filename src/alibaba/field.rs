//! The fields of a group, its rules, its tasks and its notifications.

use crate::finding::fields;

fields! {
    Field {
        Name = "name",
        Description = "description",
        Enabled = "enabled",

        GroupId = "id",
        Region = "region",
        Minimum = "minimum",
        Maximum = "maximum",
        Desired = "desired",
        Cooldown = "cooldown",
        Active = "active",
        VSwitches = "vswitches",
        Lifecycle = "lifecycle",
        Notifications = "notifications",
        Variables = "variables",

        Kind = "kind",
        Adjustment = "adjustment",
        Value = "value",
        Least = "least",
        WarmUp = "warm_up",
        Steps = "steps",
        Lower = "lower",
        Upper = "upper",
        Target = "target",
        DisableScaleIn = "disable_scale_in",
        OutCount = "out_count",
        InCount = "in_count",

        MetricType = "metric_type",
        ApplicationGroup = "application_group",
        Dimensions = "dimensions",
        Conditions = "conditions",
        Join = "join",
        Count = "count",
        Effective = "effective",
        Rules = "rules",
        Partner = "partner",
        Metric = "metric",
        Period = "period",
        Statistic = "statistic",
        Comparison = "comparison",
        Threshold = "threshold",

        Action = "action",
        Launch = "launch",
        Repeat = "repeat",
        Until = "until",
        Retry = "retry",
        Zone = "zone",

        Arn = "arn",
        Events = "events",
    }
}

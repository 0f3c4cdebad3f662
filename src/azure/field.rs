//! The fields of a setting, its profiles and their rules.

use crate::finding::fields;

fields! {
    Field {
        Name = "name",
        Location = "location",
        Tags = "tags",
        Enabled = "enabled",
        Manual = "manual",
        Target = "target",
        TargetLocation = "target_location",
        Kind = "kind",
        Subscription = "subscription",
        ResourceGroup = "resource_group",
        Partitions = "partitions",
        Declared = "declared",
        Queue = "queue",
        Profiles = "profiles",
        Emails = "emails",
        Administrators = "administrators",
        Webhooks = "webhooks",
        Predictive = "predictive",
        LookAhead = "look_ahead",
        Parameters = "parameters",

        Mode = "mode",
        Minimum = "minimum",
        Maximum = "maximum",
        Default = "default",
        Rules = "rules",
        Schedule = "schedule",
        Zone = "zone",
        Days = "days",
        Start = "start",
        End = "end",

        Metric = "metric",
        Namespace = "namespace",
        Resource = "resource",
        ResourceLocation = "resource_location",
        Grain = "grain",
        Statistic = "statistic",
        Window = "window",
        Aggregation = "aggregation",
        Operator = "operator",
        Threshold = "threshold",
        Dimensions = "dimensions",
        Divided = "divided",
        Direction = "direction",
        Action = "action",
        Value = "value",
        Cooldown = "cooldown",
    }
}

impl Field {
    /// When a profile applies.
    pub const OF_SCHEDULE: [Self; 5] = [Self::Schedule, Self::Zone, Self::Days, Self::Start, Self::End];
    pub const SIZES: [Self; 3] = [Self::Minimum, Self::Maximum, Self::Default];
}

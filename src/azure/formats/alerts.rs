//! The alerts that go beside a setting, as a template's resources with symbolic strings.

use serde_json::{Value, json};

use super::SETTING_TYPE;
use crate::azure::symbolic::{self, SUBSCRIPTION};
use crate::azure::{Kind, Setting};

pub struct Alert {
    /// Its name in Bicep and in Terraform.
    pub label: &'static str,
    pub resource_type: &'static str,
    pub api_version: &'static str,
    pub body: Value,
}

impl Alert {
    pub fn is_on_metric(&self) -> bool {
        self.resource_type == METRIC_ALERT
    }
}

const METRIC_ALERT: &str = "Microsoft.Insights/metricAlerts";

fn action() -> Value {
    json!({ "actionGroupId": symbolic::mark("parameters('actionGroupId')") })
}

/// `id` is the setting's own.
pub fn alerts(setting: &Setting, id: &str, notes: &mut Vec<String>) -> Vec<Alert> {
    let mut all = Vec::new();
    let highest = setting.profiles.iter().map(|profile| profile.maximum).max().unwrap_or(0);
    if setting.profiles.iter().any(|profile| profile.minimum >= highest) {
        notes.push(format!(
            "A condition holds the size at {highest} on purpose, so the alert for the maximum is left out."
        ));
    } else {
        if setting
            .profiles
            .iter()
            .any(|profile| profile.minimum < profile.maximum && profile.maximum < highest)
        {
            notes.push(format!(
                "An alert has one threshold, so it fires at {highest} and not at a condition's lower maximum."
            ));
        }
        // The average reaches the maximum only if every sample of the window does.
        let criterion = json!({ "metricNamespace": SETTING_TYPE, "metricName": "ObservedCapacity",
            "timeAggregation": "Average", "operator": "GreaterThanOrEqual", "threshold": highest });
        all.push(on_metric(
            "maximum",
            &format!("{}-at-maximum", setting.name),
            id,
            ["PT5M", "PT30M"],
            criterion,
        ));
    }
    if setting.target.kind == Kind::ServiceBus {
        let criterion = json!({ "metricNamespace": "Microsoft.ServiceBus/namespaces", "metricName": "ThrottledRequests",
            "timeAggregation": "Total", "operator": "GreaterThan", "threshold": 10 });
        let name = format!("{}-throttled", setting.name);
        all.push(on_metric("throttled", &name, &setting.target.id, ["PT1M", "PT5M"], criterion));
    }
    let conditions = [("category", "Autoscale"), ("status", "Failed")]
        .map(|(field, value)| json!({ "field": field, "equals": value }));
    let properties = json!({ "enabled": true, "scopes": [format!("/subscriptions/{SUBSCRIPTION}")],
        "condition": { "allOf": conditions }, "actions": { "actionGroups": [action()] } });
    all.push(Alert {
        label: "failed",
        resource_type: "Microsoft.Insights/activityLogAlerts",
        api_version: "2020-10-01",
        body: json!({ "name": "autoscale-failed", "location": "global", "properties": properties }),
    });
    notes.push("The alert autoscale-failed covers every setting of the subscription, so one deployment of it is enough.".to_owned());
    all
}

fn on_metric(
    label: &'static str,
    name: &str,
    scope: &str,
    [every, window]: [&str; 2],
    mut criterion: Value,
) -> Alert {
    (criterion["criterionType"], criterion["name"]) = ("StaticThresholdCriterion".into(), label.into());
    let criteria = json!({ "odata.type": "Microsoft.Azure.Monitor.SingleResourceMultipleMetricCriteria", "allOf": [criterion] });
    let properties = json!({ "severity": 2, "enabled": true, "autoMitigate": true, "scopes": [scope],
        "evaluationFrequency": every, "windowSize": window, "criteria": criteria, "actions": [action()] });
    let body = json!({ "name": name, "location": "global", "properties": properties });
    Alert { label, resource_type: METRIC_ALERT, api_version: "2018-03-01", body }
}

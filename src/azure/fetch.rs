//! The commands that fetch what a setting's rules watch, and the capacity that it had.

use serde_json::json;

use super::{Match, Rule, Setting, symbolic};
use crate::source::shell::quote;
use crate::time::Minute;
use crate::workload::{SeriesKey, Statistic};

/// One call: the metrics that share a resource, a namespace and a filter.
#[derive(Default, PartialEq)]
struct Query {
    resource: String,
    namespace: String,
    /// As `az` takes it, and the line that tells the reader what the reply is for.
    filter: Option<(String, serde_json::Value)>,
    metrics: Vec<String>,
    aggregations: Vec<&'static str>,
}

impl Setting {
    /// A shell script that writes `metrics.json`.
    pub fn metrics_command(&self, _: Minute) -> String {
        let mut queries: Vec<Query> = Vec::new();
        for metric in self.watched() {
            let rules = self.profiles.iter().flat_map(|profile| &profile.rules);
            let rules: Vec<&Rule> = rules.filter(|rule| rule.key().same(&metric.key)).collect();
            let statistics = rules.iter().map(|rule| rule.statistic).chain([metric.statistic]);
            let mut query = self.query(&metric.key, rules.first().copied());
            for aggregation in statistics.map(aggregation) {
                if !query.aggregations.contains(&aggregation) {
                    query.aggregations.push(aggregation);
                }
            }
            let is_alike = |other: &&mut Query| {
                (&other.resource, &other.namespace, &other.filter, &other.aggregations)
                    == (&query.resource, &query.namespace, &query.filter, &query.aggregations)
            };
            match queries.iter_mut().find(is_alike) {
                Some(other) => other.metrics.extend(query.metrics),
                None => queries.push(query),
            }
        }
        queries.push(Query {
            resource: self.known_id("SUBSCRIPTION"),
            metrics: vec!["ObservedCapacity".to_owned()],
            aggregations: vec!["Average"],
            ..Query::default()
        });
        let lines = queries.iter().flat_map(Query::lines).enumerate();
        let redirected =
            lines.map(|(index, line)| format!("{line} {} metrics.json", if index == 0 { ">" } else { ">>" }));
        redirected.collect::<Vec<_>>().join("\n")
    }

    /// By default the list ends after 6 hours or 50 events, without a word.
    pub fn history_command(&self) -> String {
        let id = quote(&self.known_id("SUBSCRIPTION"));
        format!(
            "az monitor activity-log list --resource-id {id} --offset 7d --max-events 5000 --output json > history.json"
        )
    }

    fn query(&self, key: &SeriesKey, rule: Option<&Rule>) -> Query {
        let id = if key.resource.is_empty() { &self.target.id } else { &key.resource };
        let id =
            id.replace(symbolic::SUBSCRIPTION, "SUBSCRIPTION").replace(symbolic::GROUP, "RESOURCE_GROUP");
        let is_guessed = key.resource.is_empty() && self.target.is_guessed();
        if let Some(query) = Query::of_queue(&symbolic::readable(&id), key) {
            return query;
        }
        Query {
            resource: if is_guessed { "TARGET_RESOURCE_ID".to_owned() } else { symbolic::readable(&id) },
            namespace: rule.map(|rule| symbolic::readable(&rule.namespace)).unwrap_or_default(),
            filter: rule
                .filter(|rule| !rule.dimensions.is_empty())
                .map(|rule| (filter(rule), json!({ "Filter": key.dimensions }))),
            metrics: vec![key.metric.clone()],
            aggregations: Vec::new(),
        }
    }

    /// A part of the live setting's id, or else of the target's, if the design really knows it.
    pub fn known_scope(&self, label: &str) -> Option<&str> {
        let live = self.live_id.split('/').skip_while(|part| !part.eq_ignore_ascii_case(label)).nth(1);
        let known = |text: &&str| !self.target.is_guessed() && !symbolic::is_symbolic(text);
        live.or(self.target.segment(label).filter(known))
    }

    /// The id of the setting itself. What only the user knows stays a word in capitals.
    pub fn known_id(&self, any_subscription: &str) -> String {
        format!(
            "/subscriptions/{}/resourceGroups/{}/providers/Microsoft.Insights/autoscalesettings/{}",
            self.known_scope("subscriptions").unwrap_or(any_subscription),
            self.known_scope("resourceGroups").unwrap_or("RESOURCE_GROUP"),
            if symbolic::is_symbolic(&self.name) { "SETTING" } else { &self.name }
        )
    }
}

impl Query {
    /// A rule names a Service Bus queue by its id, but Azure Monitor has its metrics under the namespace.
    fn of_queue(id: &str, key: &SeriesKey) -> Option<Self> {
        let (namespace, queue) = queue_in(id)?;
        let filter = format!("EntityName eq '{}'", queue.replace('\'', "''"));
        let label = json!({ "MetricName": key.metric, "Resource": id, "Filter": key.dimensions });
        Some(Self {
            resource: namespace.to_owned(),
            filter: Some((filter, label)),
            metrics: vec![queue_metric(&key.metric).to_owned()],
            ..Self::default()
        })
    }

    fn lines(&self) -> Vec<String> {
        let metrics: Vec<String> = self.metrics.iter().map(|metric| quote(metric)).collect();
        let mut command = format!("az monitor metrics list --resource {}", quote(&self.resource));
        if !self.namespace.is_empty() {
            command += &format!(" --namespace {}", quote(&self.namespace));
        }
        command += &format!(" --metrics {} --aggregation {}", metrics.join(" "), self.aggregations.join(" "));
        let mut lines = Vec::new();
        if let Some((filter, label)) = &self.filter {
            // The reply does not say what it was filtered by. By default it also stops at ten series.
            lines.push(crate::source::shell::print(&label.to_string()));
            command += &format!(" --filter {} --top 1000", quote(filter));
        }
        lines.push(command + " --interval 1m --offset 7d --output json");
        lines
    }
}

/// The id of the namespace and the name of the queue, if `id` is that of a Service Bus queue.
pub(super) fn queue_in(id: &str) -> Option<(&str, &str)> {
    let lower = id.to_ascii_lowercase();
    let at = lower.find("/queues/").filter(|_| lower.contains("/microsoft.servicebus/namespaces/"))?;
    Some((&id[..at], &id[at + "/queues/".len()..]))
}

/// Azure Monitor's name for what a rule watches on a queue.
pub(super) fn queue_metric(watched: &str) -> &str {
    match watched.to_lowercase().as_str() {
        "activemessagecount" => "ActiveMessages",
        "messagecount" => "Messages",
        _ => watched,
    }
}

fn aggregation(statistic: Statistic) -> &'static str {
    match statistic {
        Statistic::Average => "Average",
        Statistic::Min => "Minimum",
        Statistic::Max => "Maximum",
        Statistic::Sum => "Total",
        Statistic::Count => "Count",
    }
}

/// The API takes no brackets: `or` binds the values of one dimension, and `and` joins dimensions.
fn filter(rule: &Rule) -> String {
    let clauses = rule.dimensions.iter().map(|dimension| {
        let (operator, joint) =
            if dimension.operator == Match::Equals { ("eq", " or ") } else { ("ne", " and ") };
        let test = |value: &String| {
            format!("{} {operator} '{}'", dimension.name, symbolic::readable(value).replace('\'', "''"))
        };
        dimension.values.iter().map(test).collect::<Vec<_>>().join(joint)
    });
    clauses.collect::<Vec<_>>().join(" and ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::azure::{Dimension, Kind};
    use crate::sim::Direction;

    #[cfg(feature = "metric-files")]
    #[test]
    fn a_queue_is_asked_of_its_namespace_and_the_reply_feeds_its_rule() {
        use crate::workload::matching::{Match, match_all};

        let namespace = "/subscriptions/S/resourceGroups/G/providers/Microsoft.ServiceBus/namespaces/orders";
        let mut setting = Setting::new(Kind::AppServicePlan, "jobs");
        let on = |queue: &str| Rule {
            metric: "ActiveMessageCount".into(),
            resource: format!("{namespace}/queues/{queue}"),
            namespace: String::new(),
            ..setting.new_rule(Direction::Out)
        };
        setting.profiles[0].rules = vec![on("new"), on("paid")];
        let reply = |count: i64| {
            let series = json!([{ "data": [{ "timeStamp": "2027-01-04T00:00:00Z", "average": count }] }]);
            let id = format!("{namespace}/providers/Microsoft.Insights/metrics/ActiveMessages");
            json!({ "value": [{ "id": id, "name": { "value": "ActiveMessages" }, "timeseries": series }] })
        };
        let asked = |queue: &str| {
            format!(r#"*"--resource {namespace} --metrics ActiveMessages "*"EntityName eq '{queue}'"*"#)
        };
        let stand_in = format!(
            r#"az() {{ case "$*" in {}) echo '{}' ;; {}) echo '{}' ;; esac; }}"#,
            asked("new"),
            reply(5),
            asked("paid"),
            reply(7)
        );
        let script = setting.metrics_command(0).replace(">> metrics.json", "").replace("> metrics.json", "");
        let replies = std::process::Command::new("sh")
            .args(["-c", &format!("{stand_in}\n{script}")])
            .output()
            .unwrap()
            .stdout;
        let import =
            crate::workload::reader::read("metrics.json", &replies, &Default::default(), &mut |_| ())
                .series()
                .unwrap();
        let fed =
            match_all(&import.series, &setting.watched(), &[], false).into_iter().map(|found| match found {
                Match::One(column) => import.recording.by_minute(column)[0],
                other => panic!("{other:?}"),
            });
        assert_eq!(fed.collect::<Vec<_>>(), [5.0, 7.0]);
    }

    #[test]
    fn each_rule_is_fetched_with_its_own_statistic_filter_namespace_and_resource() {
        let namespace = "/subscriptions/S/resourceGroups/G/providers/Microsoft.ServiceBus/namespaces/orders";
        let mut setting = Setting::new(Kind::ServiceBus, "orders");
        setting.target.set_id(namespace);
        let cpu = setting.new_rule(Direction::Out);
        let queues = Dimension {
            name: "EntityName".into(),
            operator: Match::Equals,
            values: vec!["a".into(), "b".into()],
        };
        let messages = Rule {
            metric: "ActiveMessages".into(),
            resource: format!("{namespace}-2"),
            statistic: Statistic::Max,
            dimensions: vec![queues],
            ..cpu.clone()
        };
        setting.profiles[0].rules = vec![cpu, messages];
        let script = setting.metrics_command(0);
        let lines: Vec<&str> = script.lines().collect();
        assert!(lines[0].contains(&format!("'{namespace}' --namespace 'microsoft.servicebus/namespaces' --metrics NamespaceCpuUsage --aggregation Average ")));
        assert!(lines[1].contains(r#"{"Filter":"EntityName=a, b"}"#));
        assert!(
            lines[2].contains("orders-2' ")
                && lines[2].contains("--metrics ActiveMessages --aggregation Maximum ")
        );
        assert!(lines[2].contains(&quote("EntityName eq 'a' or EntityName eq 'b'")));
        assert!(script.ends_with(
            "'/subscriptions/S/resourceGroups/G/providers/Microsoft.Insights/autoscalesettings/orders-autoscale' --metrics \
             ObservedCapacity --aggregation Average --interval 1m --offset 7d --output json >> metrics.json"
        ));
    }
}

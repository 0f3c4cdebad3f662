//! Designs to start from.

use super::{Design, Policy, Promise};
use crate::alibaba::{self, Group, MetricType, RuleKind, Step, Steps, Task, Tracking};
use crate::azure::{Kind, Profile, Rule, Setting, catalogue};
use crate::choice::{Choice, choice};
use crate::sim::Direction;
use crate::time::{self, DAY, Days, Minute, TimeOfDay, WEEK, Weekly, Zone};
use crate::workload::{Shape, Traffic};

choice! {
    Example {
        Recommended = "service-bus" => "Service Bus on CPU and memory",
        ArticleCpu = "service-bus-cpu" => "Out at 75% CPU, in at 25%",
        BusinessHours = "service-bus-hours" => "16 units in business hours, otherwise 1",
        Weekends = "service-bus-weekends" => "2 units at weekends",
        ScaleSet = "scale-set" => "Scale set on CPU",
        AppService = "app-service" => "App Service plan on CPU",
        Tracking = "alibaba-tracking" => "Target tracking",
        Steps = "alibaba-steps" => "Step bands on CPU",
        Queue = "alibaba-queue" => "Workers on a queue's depth",
        Campaign = "alibaba-campaign" => "A campaign, warmed up ahead",
    }
}

choice! {
    Blank {
        ServiceBus = "service-bus" => "Service Bus namespace",
        ScaleSet = "scale-set" => "Virtual machine scale set",
        AppService = "app-service" => "App Service plan",
        Other = "other" => "Another Azure resource",
        Alibaba = "alibaba" => "Alibaba scaling group",
    }
}

impl Blank {
    pub fn design(self, now: Minute) -> Design {
        let policy = match self {
            Self::ServiceBus => Policy::Azure(namespace([1, 4, 1])),
            Self::ScaleSet => Policy::Azure(sized(Kind::ScaleSet, "web-vmss", [2, 10, 2])),
            Self::AppService => Policy::Azure(sized(Kind::AppServicePlan, "web-plan", [2, 10, 2])),
            Self::Other => Policy::Azure(sized(Kind::Other, "my-resource", [1, 4, 1])),
            Self::Alibaba => Policy::Alibaba(Group::new("my-group")),
        };
        Design::new(self.words(), policy, now)
    }
}

impl Example {
    pub fn is_alibaba(self) -> bool {
        self.wire().starts_with("alibaba")
    }

    /// The fault that it is there to teach, if it does not pass.
    fn lesson(self) -> Option<&'static str> {
        match self {
            Self::ArticleCpu => Some("fault: too slow for the morning"),
            Self::Weekends => Some("fault: too slow on weekdays"),
            Self::Steps => Some("fault: too late for a sharp rise"),
            _ => None,
        }
    }

    pub fn title(self) -> String {
        self.lesson().map_or(self.words().to_owned(), |lesson| format!("{} ({lesson})", self.words()))
    }

    /// With an expectation that it meets, unless it teaches a fault.
    pub fn with_expectation(self, now: Minute) -> Design {
        let offered = self.to_learn_from(now);
        let expectations = if self.lesson().is_none() { offered.expectations } else { Vec::new() };
        Design { name: offered.name, expectations, ..self.design(now) }
    }

    /// As the page offers it: in terms of traffic, and with an expectation, so that a fault shows as a failure with its cause.
    pub fn to_learn_from(self, now: Minute) -> Design {
        let mut design = Design { name: self.title(), ..self.design(now) };
        if design.load.traffic.is_none() && design.load.week.is_empty() {
            let is_namespace = design.policy().sizes().rungs().is_some();
            design.load.set_traffic(if is_namespace {
                Traffic::given("messages a second", 2000.0)
            } else {
                Traffic::given("requests a second", 500.0)
            });
        }
        if design.expectations.is_empty() {
            design.expectations.push(Promise::Overload { most_minutes: 0 }.into());
        }
        design
    }

    pub fn design(self, now: Minute) -> Design {
        let policy = match self {
            Self::Recommended => Policy::Azure(recommended()),
            Self::ArticleCpu => Policy::Azure(article_cpu()),
            Self::BusinessHours => Policy::Azure(holding(
                namespace([1; 3]),
                "Business hours",
                16,
                between(Days::WEEKDAYS, 6, 21),
                "UTC",
            )),
            Self::Weekends => Policy::Azure(holding(
                article_cpu(),
                "Weekend",
                2,
                between(Days::WEEKEND, 6, 18),
                "America/New_York",
            )),
            Self::ScaleSet => Policy::Azure(on_cpu(sized(Kind::ScaleSet, "web-vmss", [2, 10, 2]))),
            Self::AppService => Policy::Azure(on_cpu(sized(Kind::AppServicePlan, "web-plan", [2, 10, 2]))),
            Self::Tracking => Policy::Alibaba(tracking()),
            Self::Steps => Policy::Alibaba(step_bands()),
            Self::Queue => Policy::Alibaba(queue()),
            Self::Campaign => Policy::Alibaba(campaign(now)),
        };
        let mut design = Design::new(self.words(), policy, now);
        // An example's load is a part of it, as its rules are.
        design.load.sample = None;
        match self {
            Self::ScaleSet => "Standard_D2s_v5 Linux".clone_into(&mut design.sku),
            Self::AppService => "P1v3 Linux".clone_into(&mut design.sku),
            Self::Queue => design.load.set_traffic(Traffic::given(Traffic::OF_A_QUEUE, 120.0)),
            _ => {}
        }
        match self {
            Self::Weekends | Self::ArticleCpu => {}
            Self::BusinessHours => {
                design.load.use_week(office_week(), 1.0);
                design.load.noise = 3.0;
            }
            // Only a sharp rise reaches the higher bands.
            Self::Steps => {
                let load = &mut design.load;
                (load.shape, load.base, load.peak, load.minutes, load.noise) =
                    (Shape::NightlyBatch, 1.2, 7.0, 2 * DAY, 3.0);
            }
            Self::ScaleSet | Self::AppService => (design.load.base, design.load.peak) = (0.5, 5.0),
            Self::Campaign => (design.load.shape, design.load.minutes) = (Shape::Spike, 55 * 60),
            Self::Recommended => {
                (design.load.base, design.load.peak, design.load.minutes) = (0.4, 4.8, 2 * DAY);
                design.load.set_traffic(Traffic::given("messages a second", 2000.0));
                design.expectations.push(Promise::Overload { most_minutes: 0 }.into());
            }
            _ => {
                (design.load.base, design.load.peak, design.load.minutes) =
                    (design.load.base * 2.0, design.load.peak * 0.75, 2 * DAY)
            }
        }
        if matches!(self, Self::Tracking | Self::Campaign) {
            // Target tracking scales in to just under its target, so it suits a smooth metric.
            design.load.noise = 2.0;
        }
        if self == Self::Queue {
            design.expectations.push(Promise::Wait { most_minutes: 10.0 }.into());
        }

        design
    }
}

/// In units, for each hour from Monday's midnight.
fn office_week() -> Vec<f64> {
    const FROM_SIX: [f64; 15] =
        [0.8, 5.0, 9.0, 12.0, 13.0, 13.0, 11.0, 12.0, 13.0, 12.0, 10.0, 8.0, 5.0, 3.0, 2.0];
    let units = |hour: usize| {
        (hour % 24)
            .checked_sub(6)
            .and_then(|index| FROM_SIX.get(index))
            .filter(|_| hour < 5 * 24)
            .copied()
            .unwrap_or(0.5)
    };
    (0..7 * 24).map(units).collect()
}

fn between(days: Days, from: i64, to: i64) -> Weekly {
    Weekly::between(days, TimeOfDay::new(from, 0), TimeOfDay::new(to, 0))
}

fn sized(kind: Kind, name: &str, sizes: [i64; 3]) -> Setting {
    Setting { profiles: vec![Profile::new(1, "Default", sizes)], ..Setting::new(kind, name) }
}

fn namespace(sizes: [i64; 3]) -> Setting {
    sized(Kind::ServiceBus, "orders-prod", sizes)
}

fn with_rules(mut setting: Setting, rules: impl IntoIterator<Item = Rule>) -> Setting {
    rules.into_iter().for_each(|rule| setting.profiles[0].add_rule(rule));
    setting
}

fn on_cpu(setting: Setting) -> Setting {
    let rules = [
        Rule { threshold: 60.0, value: 2, ..setting.new_rule(Direction::Out) },
        setting.new_rule(Direction::In),
    ];
    with_rules(setting, rules)
}

fn recommended() -> Setting {
    let setting = Setting { emails: vec!["ops@example.com".to_owned()], ..namespace([1, 16, 2]) };
    let (out, into) = (setting.new_rule(Direction::Out), setting.new_rule(Direction::In));
    let memory = || catalogue::metrics(Kind::ServiceBus)[1].name.to_owned();
    let on_memory = [
        Rule { metric: memory(), threshold: 60.0, ..out.clone() },
        Rule { metric: memory(), ..into.clone() },
    ];
    let [memory_out, memory_in] = on_memory;
    with_rules(setting, [out, memory_out, into, memory_in])
}

/// As Microsoft's article has it, faults included.
fn article_cpu() -> Setting {
    let setting = namespace([1, 8, 2]);
    let rule =
        |direction, threshold| Rule { threshold, window: 600, cooldown: 300, ..setting.new_rule(direction) };
    let rules = [rule(Direction::Out, 75.0), rule(Direction::In, 25.0)];
    with_rules(setting, rules)
}

fn holding(mut setting: Setting, name: &str, size: i64, window: Weekly, zone: &str) -> Setting {
    let id = setting.add_window(name, window, zone);
    setting.edit(id, |profile| profile.scale_like(&Profile::new(0, "", [size; 3])));
    setting
}

fn group(name: &str, minimum: i64) -> Group {
    let mut group = Group { minimum, ..Group::new(name) };
    group.add_notification();
    group
}

fn tracking() -> Group {
    let mut group = group("web-tier", 2);
    group.add_rule("track-cpu", RuleKind::Tracking(Tracking::default()));
    group
}

fn step_bands() -> Group {
    let mut group = group("checkout-web", 4);
    let out = group.add_cpu_alarm(Direction::Out, true);
    let steps = [(0.0, Some(10.0), 1), (10.0, Some(20.0), 3), (20.0, None, 5)]
        .map(|(lower, upper, value)| Step { lower: Some(lower), upper, value });
    group.rules[0].kind = RuleKind::Steps(Steps { steps: steps.into(), ..Steps::default() });
    group.add_partner(out);
    group
}

fn queue() -> Group {
    let mut group = group("order-workers", 2);
    let out = group.add_cpu_alarm(Direction::Out, true);
    let steps = vec![
        Step { lower: Some(0.0), upper: Some(1000.0), value: 1 },
        Step { lower: Some(1000.0), upper: None, value: 2 },
    ];
    group.rules[0].kind = RuleKind::Steps(Steps { steps, ..Steps::default() });
    let alarm = &mut group.alarms[0];
    (alarm.name, alarm.metric_type, alarm.application_group) =
        ("queue-high".to_owned(), MetricType::Custom, Some(1001));
    alarm.dimensions = vec![("queue".to_owned(), "orders".to_owned())];
    (alarm.conditions[0].metric, alarm.conditions[0].threshold) =
        (alibaba::catalogue::CUSTOM_SAMPLES[0].to_owned(), 500.0);
    group.add_partner(out);
    group.alarms.iter_mut().skip(1).for_each(|alarm| (alarm.conditions[0].period, alarm.count) = (300, 12));
    group
}

/// Its tasks run once, around the spike at 22:00 on the first day of the sample load.
fn campaign(now: Minute) -> Group {
    const ZONE: &str = "Asia/Shanghai";
    let mut group = Group { name: "campaign-web".to_owned(), ..tracking() };
    let spike = Zone::or_utc(ZONE).instant(time::week_start(now) + WEEK + 22 * 60);
    for (name, minimum, launch) in [("warm-up", 16, spike - 30), ("warm-up-end", group.minimum, spike + 30)] {
        group.push_task(Task::once(name, group.setting_minimum(minimum), launch, ZONE));
    }
    group
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::finding::Severity;

    #[test]
    fn each_example_beats_a_fixed_size_and_fails_only_as_its_lesson() {
        let now = time::at(crate::testing::NOW);
        for example in Example::ALL {
            let design = example.design(now);
            let outcome = design.run().unwrap();
            let warnings = crate::assess::Assessment::of(&design, Ok(&outcome), now).count(Severity::Warning);
            assert!(warnings == 0 || example.lesson().is_some(), "{example:?}");
            assert_eq!(
                outcome.summary.overloaded_minutes > Some(0),
                example.lesson().is_some(),
                "{example:?}"
            );
            let fixed = crate::sim::Bounds::of(&outcome.workload, design.usage()).unwrap().fixed_size as f64
                * crate::money::MONTH_HOURS;
            assert!(
                outcome.summary.monthly_unit_hours < fixed || example.lesson().is_some(),
                "{example:?}: {} against {fixed}",
                outcome.summary.monthly_unit_hours
            );
            assert!(
                outcome.summary.overloaded_minutes <= Some(10) || example.lesson().is_some(),
                "{example:?}"
            );
        }
    }

    #[test]
    fn the_step_example_reaches_its_higher_bands() {
        let outcome = Example::Steps.design(time::at(crate::testing::NOW)).run().unwrap();
        assert!(
            [3, 5].iter().all(|step| outcome.trace.activities().any(|event| event.to - event.from == *step))
        );
    }
}

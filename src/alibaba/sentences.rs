//! A group read out in sentences.

use super::{Alarm, Group, Repeat, Rule, RuleKind, Task};
use crate::choice::Choice;
use crate::edit::outline::Passage;
use crate::sim::Direction;
use crate::time::Zone;
use crate::words::{self, quoted};

impl Group {
    pub fn passages(&self) -> Vec<Passage> {
        let desired = self.desired.map_or(String::new(), |size| format!(", desired {size}"));
        let mut sentences = vec![format!(
            "From {} to {}{desired}. Cooldown {}.",
            self.minimum,
            words::count(self.maximum, "instance"),
            words::duration(self.cooldown)
        )];
        sentences.extend((!self.active).then(|| "The group is disabled, so none of this runs.".to_owned()));
        sentences.extend(self.rules.iter().filter_map(tracking_sentence));
        sentences.extend(self.alarms.iter().map(|alarm| self.alarm_sentence(alarm)));
        sentences.extend(self.tasks.iter().map(|task| self.task_sentence(task)));
        let tables = self
            .alarms
            .iter()
            .flat_map(|alarm| self.rules_of(alarm).filter_map(move |rule| bands(alarm, rule)))
            .collect();
        vec![Passage { item: 0, heading: format!("Scaling group {}", quoted(&self.name)), sentences, tables }]
    }

    fn alarm_sentence(&self, alarm: &Alarm) -> String {
        let effect = |rule: &Rule| match &rule.kind {
            RuleKind::Simple(simple) => {
                let cooldown = simple
                    .cooldown
                    .map_or(String::new(), |own| format!(" (cooldown {})", words::duration(own)));
                format!("change the size by {}{cooldown}", simple.adjustment.label(simple.value))
                    .replace("by =", "to ")
            }
            _ => format!("follow the steps of {}", quoted(&rule.name)),
        };
        let effects = Some(words::all(self.rules_of(alarm).map(effect)))
            .filter(|text| !text.is_empty())
            .unwrap_or("do nothing".to_owned());
        let mark = if self.direction_of(alarm) == Direction::In { "▼" } else { "▲" };
        let period =
            alarm.effective.parse().ok().filter(|cron| !cron.is_always()).map_or(String::new(), |cron| {
                format!(" Effective: {}.", cron.sentence().trim_end_matches('.'))
            });
        let dimensions = alarm.dimensions.iter().map(|(key, value)| format!(", {key}={value}"));
        let statistics = words::all(alarm.conditions.iter().map(|condition| condition.statistic.words()))
            + &dimensions.collect::<String>();
        let lasting = format!("{} × {}", alarm.count, words::duration(alarm.period()));
        format!(
            "{mark} {}{}: with {} ({statistics}) for {lasting}, {effects}.{period}",
            quoted(&alarm.name),
            state(alarm.enabled),
            alarm.trigger()
        )
    }

    fn task_sentence(&self, task: &Task) -> String {
        format!("{}{}: {}, {}.", quoted(&task.name), state(task.enabled), self.effect_of(task), task.timing())
    }
}

impl Task {
    /// When it runs, on its own clock where that can be told.
    pub(super) fn timing(&self) -> String {
        let zone = Zone::or_utc(&self.zone);
        let moment = |at| zone.format(at, "%a %-d %b %Y %H:%M");
        let repeat = match (&self.repeat, self.weekly()) {
            (Repeat::Once, _) => {
                return format!("once on {} in {}", moment(self.launch_minute()), zone.city());
            }
            (_, Some(weekly)) => weekly.shifted(self.offset()).to_string(),
            (Repeat::Daily { every }, _) => format!("every {}", words::count(*every, "day")),
            (Repeat::Monthly { first, last }, _) => format!("on UTC days {first} to {last} of each month"),
            (Repeat::Cron(text), _) => format!("by the cron {text} in UTC"),
            (Repeat::Weekly(_) | Repeat::LastOfMonth, _) => self.repeat.frequency().words().to_lowercase(),
        };
        let until = self
            .until
            .map_or(String::new(), |until| format!(" until {}", moment(until.and_utc().timestamp() / 60)));
        format!("{repeat}, from {}{until} in {}", moment(self.launch_minute()), zone.city())
    }
}

fn state(is_enabled: bool) -> &'static str {
    if is_enabled { "" } else { " (disabled)" }
}

fn tracking_sentence(rule: &Rule) -> Option<String> {
    let tracking = rule.tracking()?;
    let alarm = rule.generated_alarms(0.0).into_iter().next()?;
    let metric = alarm.watched(alarm.conditions.first()?);
    let only_out = if tracking.disable_scale_in { " It never scales in." } else { "" };
    Some(format!(
        "{}: keep {} at {}. Warm-up {}.{only_out}",
        quoted(&rule.name),
        metric.label,
        metric.amount(tracking.target),
        words::duration(tracking.warm_up)
    ))
}

fn bands(alarm: &Alarm, rule: &Rule) -> Option<Vec<Vec<String>>> {
    let (steps, condition) = (rule.steps()?, alarm.conditions.first()?);
    let (metric, bands) = (alarm.watched(condition), steps.bands(condition.threshold));
    let range = |band: &super::Band| match (band.low.is_finite(), band.high.is_finite()) {
        (true, true) => format!("{} to {}", words::number(band.low), metric.amount(band.high)),
        (true, false) => format!("from {}", metric.amount(band.low)),
        (false, true) => format!("up to {}", metric.amount(band.high)),
        (false, false) => "any".to_owned(),
    };
    Some(vec![
        [words::capitalised(&metric.label)].into_iter().chain(bands.iter().map(range)).collect(),
        [quoted(&rule.name)]
            .into_iter()
            .chain(bands.iter().map(|band| steps.adjustment.label(band.value)))
            .collect(),
    ])
}

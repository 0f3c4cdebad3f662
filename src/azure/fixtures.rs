//! A short way to write settings and loads in tests.

use super::*;
use crate::sim::Direction;
use crate::sim::comparison::Operator;
pub use crate::testing::{START, prompt, track, workload};
use crate::time::{Days, TimeOfDay, Weekly, at};

pub fn metric_name(kind: Kind, short: &str) -> &str {
    let label = if short == "mem" { "memory" } else { short };
    let listed = catalogue::metrics(kind).iter().find(|metric| metric.label.eq_ignore_ascii_case(label));
    listed.map_or(short, |metric| metric.name)
}

/// Rules read like `cpu > 75 +1`, `mem < 25 -50%`, `cpu > 75 +next` or `queue >= 50 +=6 each w5 c45`.
/// The window and the cooldown, in minutes, are 10 and 5 unless given.
pub fn setting(kind: Kind, sizes: [i64; 3], rules: &[&str]) -> Setting {
    let mut setting = Setting::new(kind, "orders-prod");
    setting.profiles = vec![Profile::new(1, "Default", sizes)];
    for text in rules {
        let words: Vec<&str> = text.split(' ').collect();
        let direction = if words[3].starts_with('+') { Direction::Out } else { Direction::In };
        let minutes = |mark, default: i64| {
            words[4..].iter().find_map(|word| word.strip_prefix(mark)?.parse().ok()).unwrap_or(default) * 60
        };
        let rule = Rule {
            metric: metric_name(kind, words[0]).to_owned(),
            operator: match words[1] {
                ">" => Operator::Above,
                ">=" => Operator::AtLeast,
                "<" => Operator::Below,
                _ => Operator::AtMost,
            },
            threshold: words[2].parse().unwrap(),
            action: match &words[3][1..] {
                "next" => Action::NextSize,
                amount if amount.ends_with('%') => Action::Percent,
                amount if amount.starts_with('=') => Action::ExactCount,
                _ => Action::ChangeCount,
            },
            value: words[3].trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(1),
            divided: words.contains(&"each"),
            window: minutes('w', 10),
            cooldown: minutes('c', 5),
            ..setting.new_rule(direction)
        };
        setting.profiles[0].add_rule(rule);
    }
    setting
}

pub fn plan(sizes: [i64; 3], rules: &[&str]) -> Setting {
    setting(Kind::AppServicePlan, sizes, rules)
}

/// `Mon-Fri 08:00-17:00`, `Sat,Sun 06:00` or `daily 22:00`.
pub fn weekly(text: &str) -> Weekly {
    let (days, times) = text.split_once(' ').unwrap();
    let days = match days {
        "daily" => Days::EVERY,
        "Mon-Fri" => Days::WEEKDAYS,
        _ => days.split(',').map(|day| Days::parse_day(day).unwrap()).collect(),
    };
    let time = |text| TimeOfDay::parse(text).unwrap();
    times.split_once('-').map_or_else(
        || Weekly::starting(days, time(times)),
        |(start, end)| Weekly::between(days, time(start), time(end)),
    )
}

impl Setting {
    pub fn with_window(mut self, name: &str, sizes: [i64; 3], when: &str, zone: &str) -> Self {
        let recurrence = Recurrence { zone: zone.to_owned(), window: weekly(when), listed: None };
        self.add_condition(name, &Profile::new(0, "", sizes), Schedule::Weekly(recurrence));
        self
    }

    pub fn with_dates(mut self, name: &str, sizes: [i64; 3], [start, end]: [&str; 2], zone: &str) -> Self {
        let [start, end] = [start, end].map(|text| crate::time::digits_of(at(text)));
        let dates = Dates { zone: zone.to_owned(), start, end, written_offset: None };
        self.add_condition(name, &Profile::new(0, "", sizes), Schedule::Dates(dates));
        self
    }
}

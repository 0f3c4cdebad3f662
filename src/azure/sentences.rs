//! A setting read out in sentences.

use super::{Profile, Rule, Setting, symbolic};
use crate::choice::Choice;
use crate::edit::outline::Passage;
use crate::sim::Direction;
use crate::words;
use crate::workload::Traffic;

impl Setting {
    pub fn passages(&self, traffic: Option<&Traffic>) -> Vec<Passage> {
        let schedules = self.schedules();
        let passage = |profile: &Profile| {
            let when = match schedules.iter().find(|scheduled| scheduled.item == profile.id) {
                Some(own) if !self.is_default(profile) => {
                    format!("{} in {}", own.pattern.read_in(&own.zone, 0), own.zone.city())
                }
                _ => "when no other condition applies".to_owned(),
            };
            let heading = format!("{}, {when}", symbolic::readable(&profile.name));
            Passage {
                item: profile.id,
                heading,
                sentences: self.sentences(profile),
                tables: Vec::from_iter(self.ladder_rows(profile, traffic)),
            }
        };
        let off = match self.manual {
            Some(size) => Some(format!("The size is set by hand to {size}.")),
            None => (!self.is_on()).then(|| "The setting is switched off.".to_owned()),
        };
        let off = off.map(|sentence| Passage {
            item: 0,
            heading: "None of these conditions runs".to_owned(),
            sentences: vec![sentence],
            tables: Vec::new(),
        });
        off.into_iter().chain(self.conditions().into_iter().map(passage)).collect()
    }

    fn sentences(&self, profile: &Profile) -> Vec<String> {
        let Profile { minimum, maximum, default, .. } = *profile;
        if profile.holds_a_size() {
            return vec![format!("Hold a size of {}.", words::count(minimum, self.unit()))];
        }
        let mut sentences = vec![format!(
            "Scale on a metric from {minimum} to {}, default {default}.",
            words::count(maximum, self.unit())
        )];
        sentences.extend(profile.rules_going(Direction::Out).map(|rule| self.sentence("▲ When", rule)));
        let falling = profile.rules_going(Direction::In).enumerate();
        sentences.extend(
            falling.map(|(index, rule)| {
                self.sentence(if index == 0 { "▼ When" } else { "▼ And only when" }, rule)
            }),
        );
        let ladder = self.ladder(profile, None);
        sentences.extend(ladder.iter().flat_map(|ladder| ladder.troubles()));
        sentences
    }

    fn sentence(&self, opening: &str, rule: &Rule) -> String {
        let metric = self.watched_by(rule);
        let filter = if metric.filter.is_empty() { String::new() } else { format!(" ({})", metric.filter) };
        let test = format!("{} {}", rule.operator.words(), metric.exactly(rule.threshold));
        format!(
            "{opening} {}{filter} is {test}, go {}. Cooldown {}.",
            self.measure(rule),
            rule.effect(),
            words::duration(rule.cooldown)
        )
    }

    fn ladder_rows(&self, profile: &Profile, traffic: Option<&Traffic>) -> Option<Vec<Vec<String>>> {
        let mut ladder = self
            .ladder(profile, traffic)
            .filter(|ladder| !ladder.measure.is_empty() && !profile.holds_a_size())?;
        let alone = if ladder.proviso.is_empty() { "" } else { ", other rules aside" };
        ladder.rungs.retain(|rung| rung.is_within);
        let row = |name: &str, cell: &dyn Fn(&super::ladder::Rung) -> String| {
            [name.to_owned()].into_iter().chain(ladder.rungs.iter().map(cell)).collect()
        };
        let load = |load: Option<f64>| load.map_or("–".to_owned(), words::number);
        Some(vec![
            row(&format!("{}{alone}", ladder.measure), &|rung| words::count(rung.size, "unit")),
            row("Climbs above", &|rung| load(rung.climbs_at)),
            row("Steps down below", &|rung| load(rung.steps_down_at)),
        ])
    }
}

//! How a condition behaves on each messaging-unit size: where it climbs, where it steps down, and where it sticks.

use super::scaler::action_result;
use super::{Profile, Rule, Setting};
use crate::numbers::{significant, tidy};
use crate::sim::{Direction, Rounding};
use crate::words;
use crate::workload::{Nature, Traffic};

#[derive(Clone, Debug, PartialEq)]
pub struct Ladder {
    /// From the lowest.
    pub rungs: Vec<Rung>,
    /// What the rungs' loads are counted in. Empty if no rule tells.
    pub measure: String,
    /// What the loads leave out, as a sentence. Empty if nothing.
    pub proviso: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rung {
    pub size: i64,
    pub is_within: bool,
    pub climbs_at: Option<f64>,
    pub steps_down_at: Option<f64>,
    /// The load that keeps it fully busy, if the loads are traffic.
    full_at: Option<f64>,
    troubles: Vec<Trouble>,
}

#[derive(Clone, Debug, PartialEq)]
enum Trouble {
    NeverUp,
    NeverDown,
    /// With what it waits for.
    Flaps(String),
}

impl Rung {
    /// The loads at which the size stays, as in "2,000 to 5,600".
    pub fn range(&self) -> String {
        let told = |load: f64| words::number(significant(load));
        match (self.steps_down_at, self.climbs_at.or(self.full_at)) {
            (Some(low), Some(high)) => format!("{} to {}", told(low), told(high)),
            (Some(low), None) => format!("{} and more", told(low)),
            (None, Some(high)) => format!("up to {}", told(high)),
            (None, None) => String::new(),
        }
    }
}

impl Ladder {
    /// One sentence for all the rungs that have the same trouble.
    pub fn troubles(&self) -> Vec<String> {
        let mut kinds: Vec<&Trouble> = Vec::new();
        for trouble in self.rungs.iter().flat_map(|rung| &rung.troubles) {
            kinds.extend((!kinds.contains(&trouble)).then_some(trouble));
        }
        let sentence = |trouble: &Trouble| {
            let sizes = words::all(
                self.rungs.iter().filter(|rung| rung.troubles.contains(trouble)).map(|rung| rung.size),
            );
            match trouble {
                Trouble::NeverUp => format!("No rule takes it up from {sizes}."),
                Trouble::NeverDown => format!("No rule takes it down from {sizes}."),
                Trouble::Flaps(until) => format!("It would flap on {sizes}, so it stays until {until}."),
            }
        };
        kinds.into_iter().map(sentence).collect()
    }
}

impl Setting {
    /// `None` for a resource that can have any size. Its loads are told as `traffic` where the rules allow.
    pub fn ladder(&self, profile: &Profile, traffic: Option<&Traffic>) -> Option<Ladder> {
        let sizes = self.target.sizes().rungs()?;
        let is_busy =
            |rule: &Rule| self.watched_by(rule).nature == Nature::Busy && rule.is_plain() && !rule.divided;
        let rising =
            || profile.rules_going(Direction::Out).filter(|rule| rule.operator.side() == Direction::Out);
        let lead = rising().find(|rule| is_busy(rule)).or(rising().next());
        let measure = lead.map_or(String::new(), |lead| match self.watched_by(lead) {
            metric if is_busy(lead) => match traffic {
                Some(traffic) => format!("{} that each size carries", words::capitalised(&traffic.measure)),
                None => format!("Traffic, where 1 keeps one unit at 100% {}", metric.label),
            },
            _ if !lead.is_plain() => words::capitalised(&self.measure(lead)),
            metric if lead.divided => format!("{} over all units", words::capitalised(&metric.label)),
            metric => format!("{} {}", words::capitalised(&metric.label), metric.unit).trim_end().to_owned(),
        });
        let rung = |size: i64| {
            let load_per_reading = match lead {
                Some(lead) if is_busy(lead) => {
                    size as f64 / 100.0 * traffic.map_or(1.0, |traffic| traffic.serves)
                }
                Some(lead) if lead.divided => size as f64,
                _ => 1.0,
            };
            let mut rung = At { setting: self, profile, lead, size }.rung();
            rung.full_at = (rung.is_within && lead.is_some_and(is_busy)).then_some(100.0);
            for reading in
                [&mut rung.climbs_at, &mut rung.steps_down_at, &mut rung.full_at].into_iter().flatten()
            {
                *reading = tidy(*reading * load_per_reading);
            }
            rung
        };
        let others = profile.rules.iter().filter(|rule| lead.is_some_and(|lead| !rule.measures_like(lead)));
        let mut labels: Vec<String> = Vec::new();
        for label in others.map(|rule| self.watched_by(rule).label) {
            labels.extend((!labels.contains(&label)).then_some(label));
        }
        let proviso = if labels.is_empty() {
            String::new()
        } else {
            format!("The rules on {} can scale out sooner, or keep it from scaling in.", words::all(labels))
        };
        Some(Ladder { rungs: sizes.map(rung).into(), measure, proviso })
    }
}

struct At<'a> {
    setting: &'a Setting,
    profile: &'a Profile,
    /// The rule whose metric the loads are told in.
    lead: Option<&'a Rule>,
    size: i64,
}

impl At<'_> {
    /// With readings of the lead's metric in place of loads.
    fn rung(&self) -> Rung {
        let Self { profile, size, .. } = *self;
        let is_within = (profile.minimum..=profile.maximum).contains(&size);
        let mut rung = Rung {
            size,
            is_within,
            climbs_at: None,
            steps_down_at: None,
            full_at: None,
            troubles: Vec::new(),
        };
        if is_within && size < profile.maximum {
            let moves =
                |rule: &&Rule| self.can_be_true(rule) && self.result(rule, 1).is_some_and(|to| to > size);
            let climbing: Vec<&Rule> = profile.rules_going(Direction::Out).filter(moves).collect();
            rung.climbs_at = self.lowest_of_lead(climbing.iter().copied(), Direction::Out);
            rung.troubles.extend(climbing.is_empty().then_some(Trouble::NeverUp));
        }
        if is_within && size > profile.minimum {
            self.descend(&mut rung);
        }
        rung
    }

    fn descend(&self, rung: &mut Rung) {
        let Self { setting, profile, size, .. } = *self;
        let falling: Vec<&Rule> = profile.rules_going(Direction::In).collect();
        // Every rule must be true, and the one that asks for the most wins.
        let winner = falling.iter().max_by_key(|rule| self.asked(rule, -1));
        let to = winner.and_then(|rule| self.result(rule, -1));
        if to.is_none_or(|to| to >= size) || !falling.iter().all(|rule| self.can_be_true(rule)) {
            return rung.troubles.push(Trouble::NeverDown);
        }
        let share = setting.target.sizes().below(size) as f64 / size as f64;
        rung.steps_down_at = self.lowest_of_lead(falling.iter().copied(), Direction::In);
        for out in profile.rules_going(Direction::Out).filter(|rule| rule.operator.side() == Direction::Out) {
            // Above this reading Azure foresees that the smaller size would scale out again, and stays.
            let limit = tidy(out.threshold * share);
            let alike = falling
                .iter()
                .filter(|rule| rule.operator.side() == Direction::In && rule.measures_like(out));
            if alike.map(|rule| rule.threshold).reduce(f64::min).is_some_and(|written| limit < written) {
                let metric = setting.watched_by(out);
                rung.troubles.push(Trouble::Flaps(format!(
                    "{} is below {}",
                    metric.label,
                    metric.amount(limit)
                )));
            }
            if self.lead.is_some_and(|lead| lead.measures_like(out)) {
                rung.steps_down_at = rung.steps_down_at.map(|written| written.min(limit));
            }
        }
    }

    fn lowest_of_lead<'r>(&self, rules: impl Iterator<Item = &'r Rule>, side: Direction) -> Option<f64> {
        let lead = self.lead?;
        rules
            .filter(|rule| rule.operator.side() == side && rule.measures_like(lead))
            .map(|rule| rule.threshold)
            .reduce(f64::min)
    }

    fn can_be_true(&self, rule: &Rule) -> bool {
        let is_percentage = self.setting.watched_by(rule).nature.is_percent() && rule.is_plain();
        let highest =
            if is_percentage { 100.0 / if rule.divided { self.size as f64 } else { 1.0 } } else { f64::MAX };
        [0.0, highest, rule.threshold.clamp(0.0, highest)]
            .into_iter()
            .any(|reading| rule.operator.holds(reading, rule.threshold))
    }

    fn asked(&self, rule: &Rule, sign: i64) -> i64 {
        action_result(
            rule.action,
            rule.value.clamp(0, 1_000_000),
            sign,
            self.size,
            self.setting.target.sizes(),
            Rounding::Up,
        )
    }

    /// `None` if it asks for a size that a namespace cannot have.
    fn result(&self, rule: &Rule, sign: i64) -> Option<i64> {
        let to = self.asked(rule, sign).min(self.profile.maximum).max(self.profile.minimum);
        self.setting.target.sizes().allows(to).then_some(to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::azure::Action;
    use crate::design::examples::Example;

    /// Out above 75% CPU and in below 25%, on 1 to 8 units.
    fn article() -> Setting {
        Example::ArticleCpu.design(0).policy().azure().unwrap().clone()
    }

    fn loads(setting: &Setting) -> Vec<(Option<f64>, Option<f64>)> {
        setting
            .ladder(&setting.profiles[0], None)
            .unwrap()
            .rungs
            .iter()
            .map(|rung| (rung.steps_down_at, rung.climbs_at))
            .collect()
    }

    fn troubles(setting: &Setting) -> Vec<String> {
        setting.ladder(&setting.profiles[0], None).unwrap().troubles()
    }

    #[test]
    fn a_rungs_loads_are_its_thresholds_times_its_size() {
        let expected = [
            (None, Some(0.75)),
            (Some(0.5), Some(1.5)),
            (Some(1.0), Some(3.0)),
            (Some(2.0), None),
            (None, None),
        ];
        assert_eq!(loads(&article()), expected);
        assert_eq!(troubles(&article()), [""; 0]);
    }

    #[test]
    fn the_highest_rung_carries_no_more_than_its_units_serve() {
        let (setting, traffic) = (article(), Traffic::given("requests a second", 700.0));
        let ladder = setting.ladder(&setting.profiles[0], Some(&traffic)).unwrap();
        let ranges: Vec<String> = ladder.rungs.iter().map(Rung::range).collect();
        assert_eq!(ranges, ["up to 525", "350 to 1,050", "700 to 2,100", "1,400 to 5,600", ""]);
    }

    #[test]
    fn a_rung_that_would_flap_steps_down_where_the_one_below_climbs() {
        let mut setting = article();
        setting.profiles[0]
            .rules
            .iter_mut()
            .filter(|rule| rule.direction == Direction::In)
            .for_each(|rule| rule.threshold = 50.0);
        assert_eq!(loads(&setting)[2], (Some(1.5), Some(3.0)));
        assert_eq!(
            troubles(&setting)[0],
            "It would flap on 2, 4 and 8, so it stays until CPU is below 37.5%."
        );
    }

    #[test]
    fn a_total_is_not_set_against_an_average() {
        let mut setting = article();
        let out = &mut setting.profiles[0].rules[0];
        (out.aggregation, out.threshold) = (crate::sim::Aggregation::Total, 750.0);
        assert_eq!(loads(&setting)[1], (None, Some(750.0)));
        assert_eq!(setting.ladder(&setting.profiles[0], None).unwrap().measure, "Total CPU over 10 min");
    }

    #[test]
    fn steps_of_one_unit_stick_where_they_miss_the_ladder() {
        let mut setting = article();
        setting.profiles[0]
            .rules
            .iter_mut()
            .for_each(|rule| (rule.action, rule.value) = (Action::ChangeCount, 1));
        let expected = ["up from 2 and 4", "down from 4 and 8"].map(|way| format!("No rule takes it {way}."));
        assert_eq!(troubles(&setting), expected);
    }
}

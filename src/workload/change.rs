//! Ways in which a load can differ from the usual: growth, dated events, and the changes that scenarios make.

use std::borrow::Cow;
use std::ops::Range;

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::{Load, Shape, Workload, days};
use crate::time::{self, DAY, HOUR, Span, WEEK, YEAR, Zone};
use crate::words;

/// A stretch of time in which the load is some times as large.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// On the load's clock.
    pub start: NaiveDateTime,
    /// On that clock too, so that a day stays a day when the clocks change.
    pub minutes: i64,
    pub factor: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Grown {
        percent: f64,
    },
    /// Once, at a usual busy time.
    Burst {
        factor: f64,
        minutes: i64,
    },
    /// Later, or earlier if negative.
    Shifted {
        minutes: i64,
    },
    Event(Event),
}

impl Event {
    pub fn span(&self, clock: &Zone) -> Span {
        let start = time::minute_of(self.start);
        Span::new(clock.instant(start), clock.instant(start + self.minutes.clamp(0, 2 * YEAR)))
    }

    /// The minutes of a run that it covers.
    pub fn within(&self, run: Span, clock: &Zone) -> Option<Range<usize>> {
        let part = self.span(clock).overlap(run)?;
        Some((part.start - run.start) as usize..(part.end - run.start) as usize)
    }

    pub fn is_at_the_time_of(&self, other: &Self) -> bool {
        (self.start, self.minutes) == (other.start, other.minutes)
    }

    /// "26 Nov 2027, all day, ×4".
    pub fn words(&self) -> String {
        format!("{}, {}, ×{}", time::day_text(self.start), self.length_words(), words::number(self.factor))
    }

    pub fn length_words(&self) -> String {
        let is_a_whole_day = self.minutes == DAY && time::minute_of(self.start) % DAY == 0;
        if is_a_whole_day { "all day".to_owned() } else { words::minutes(self.minutes) }
    }
}

impl Change {
    pub fn words(&self) -> String {
        let length =
            |minutes: i64| if minutes == HOUR { "an hour".to_owned() } else { words::minutes(minutes) };
        match *self {
            Self::Grown { percent } if percent < 0.0 => format!("Shrunk by {}%", words::number(-percent)),
            Self::Grown { percent } => format!("Grown by {}%", words::number(percent)),
            Self::Burst { factor: 2.0, minutes } => format!("Doubled for {}", length(minutes)),
            Self::Burst { factor, minutes } => format!("×{} for {}", words::number(factor), length(minutes)),
            Self::Shifted { minutes } => {
                let way = if minutes < 0 { "early" } else { "late" };
                words::capitalised(&format!("{} {way}", length(minutes.abs())))
            }
            Self::Event(event) => event.words(),
        }
    }
}

impl Load {
    /// Without what happens only once. A shape that repeats every week runs for at least one.
    pub(super) fn ordinary(&self) -> Self {
        let change = match self.change {
            Some(Change::Burst { .. }) => None,
            Some(Change::Event(event)) => Some(Change::Event(Event { factor: 1.0, ..event })),
            lasting => lasting,
        };
        let (span, clock) = (self.placed().1, self.clock());
        let is_eventful = self.events.iter().any(|event| event.within(span, &clock).is_some());
        Self {
            change,
            events: if is_eventful { Vec::new() } else { self.events.clone() },
            minutes: if self.repeats_weekly() { self.minutes.max(WEEK) } else { self.minutes },
            ..self.clone()
        }
    }

    pub fn repeats_weekly(&self) -> bool {
        self.recording.is_none()
            && matches!(self.shape, Shape::BusinessWeek | Shape::NightlyBatch | Shape::Steady | Shape::Week)
    }

    /// The load whose curves are played, and when. A dated scenario goes to its date, by whole weeks where it can.
    pub(super) fn placed(&self) -> (Cow<'_, Self>, Span) {
        /// Rules and tasks need some time before the event, to get ready.
        const LEAD: i64 = 6 * HOUR;
        let (span, clock) = (self.span(), self.clock());
        let Some(Change::Event(event)) = self.change else { return (Cow::Borrowed(self), span) };
        let wall = clock.wall(span.start);
        let ahead = time::minute_of(event.start) - wall;
        if self.repeats_weekly() {
            // Only the weeks of the event are played, so the length of the load has no say.
            let first = if (0..LEAD).contains(&ahead) { 0 } else { (ahead - LEAD).div_euclid(WEEK) };
            let last = (ahead + event.minutes.clamp(1, YEAR) - 1).div_euclid(WEEK);
            let weeks = Self {
                start: time::digits_of(wall + first * WEEK),
                minutes: (last - first + 1) * WEEK,
                ..self.clone()
            };
            let span = weeks.span();
            return (Cow::Owned(weeks), span);
        }
        if event.within(span, &clock).is_some() {
            return (Cow::Borrowed(self), span);
        }
        let step = [WEEK, DAY].into_iter().find(|step| ahead.rem_euclid(*step) < span.minutes()).unwrap_or(1);
        (
            Cow::Borrowed(self),
            Span::lasting(clock.instant(wall + ahead.div_euclid(step) * step), span.minutes()),
        )
    }
}

impl Workload {
    /// An event changes only a run that has been placed at its date.
    pub fn changed(mut self, change: Change, clock: &Zone) -> Self {
        match change {
            Change::Grown { percent } => self.scale(0..self.minutes(), |_| 1.0 + percent / 100.0),
            Change::Burst { factor, minutes } => {
                let start = self.usual_busy_time();
                let length = minutes.clamp(0, (self.minutes() - start) as i64) as usize;
                self.scale(start..start + length, |_| factor);
                self.has_events = true;
            }
            Change::Shifted { minutes } => self.rotate(minutes),
            Change::Event(event) => self.add_event(event, clock),
        }
        self
    }

    pub(super) fn add_event(&mut self, event: Event, clock: &Zone) {
        if let Some(minutes) = event.within(self.span, clock) {
            self.scale(minutes, |_| event.factor);
            self.has_events = true;
        }
    }

    /// Compounds daily. `elapsed` minutes of growth have passed when the run starts.
    pub(super) fn grow(&mut self, percent_a_year: f64, elapsed: i64) {
        let daily = daily_factor(1.0 + percent_a_year / 100.0);
        let (mut day, mut factor) = (elapsed.div_euclid(DAY), power(daily, elapsed.div_euclid(DAY)));
        self.scale(0..self.minutes(), |t| {
            let minute = elapsed + t as i64;
            if minute.div_euclid(DAY) > day {
                (day, factor) = (day + 1, factor * daily);
            }
            factor * (1.0 + (daily - 1.0) * minute.rem_euclid(DAY) as f64 / DAY as f64)
        });
    }

    /// The hour of the day that needs the most, on a middling day. Days that tuning holds back have no say.
    fn usual_busy_time(&self) -> usize {
        let (day, hour) = (DAY as usize, HOUR as usize);
        let need = |start: usize| match (&self.demand, self.tracks.first()) {
            (Some(demand), _) => {
                demand.iter().skip(start).take(hour).map(|units| f64::from(units.max(0.0))).sum()
            }
            (None, Some(track)) => track.work.iter().skip(start).take(hour).map(|work| work.max(0.0)).sum(),
            (None, None) => 0.0,
        };
        let mut by_hour: Vec<Vec<(f64, usize)>> = vec![Vec::new(); day / hour];
        for start in days::split(self.minutes(), &[]).seen.into_iter().flat_map(|part| part.step_by(hour)) {
            by_hour[start % day / hour].push((need(start), start));
        }
        let middling = by_hour.into_iter().filter_map(|mut days| {
            days.sort_by(|a, b| a.0.total_cmp(&b.0));
            days.get(days.len() / 2).copied()
        });
        middling.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, start)| start)
    }
}

/// By multiplying, since `powf` differs from machine to machine.
fn power(base: f64, exponent: i64) -> f64 {
    let product = (0..exponent.abs().min(100 * 365)).fold(1.0, |product, _| product * base);
    if exponent < 0 { 1.0 / product } else { product }
}

fn daily_factor(yearly: f64) -> f64 {
    let (mut low, mut high) = (0.5, 2.0);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        if power(middle, YEAR / DAY) > yearly {
            high = middle;
        } else {
            low = middle;
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::at;
    use crate::workload::{Load, Shape};

    const FULL: crate::workload::Tolerance = crate::workload::Tolerance { used: 100.0, wait: None };

    /// One unit of demand, from Monday 4 January 2027 in Berlin.
    fn steady(minutes: i64) -> Load {
        Load {
            shape: Shape::Steady,
            noise: 0.0,
            minutes,
            ..Load::sample(1.0, 1.0, "Europe/Berlin", at("2027-01-01"))
        }
    }

    fn demand(load: &Load) -> Vec<f32> {
        Workload::build(load, FULL).unwrap().demand.unwrap()
    }

    fn event(start: &str, minutes: i64) -> Event {
        Event { start: time::digits_of(at(start)), minutes, factor: 4.0 }
    }

    #[test]
    fn growth_compounds_over_the_year() {
        let demand = demand(&Load { growth: 300.0, ..steady(YEAR + 1) });
        let rounded = [0, YEAR / 2, YEAR].map(|t| (demand[t as usize] * 1000.0).round());
        assert_eq!(rounded, [1000.0, 2000.0, 4000.0]);
    }

    #[test]
    fn an_event_covers_its_own_minutes_on_the_loads_clock() {
        let demand = demand(&Load { events: vec![event("2027-01-05 09:00", 30)], ..steady(WEEK) });
        let raised: Vec<usize> = (0..demand.len()).filter(|t| demand[*t] == 4.0).collect();
        assert_eq!(raised, Vec::from_iter(33 * 60..33 * 60 + 30));
    }

    #[test]
    fn a_scenario_takes_the_run_to_the_week_of_its_event() {
        let load = Load { change: Some(Change::Event(event("2027-07-09", DAY))), ..steady(WEEK) };
        let workload = Workload::build(&load, FULL).unwrap();
        // Monday's midnight in summer time, and then Friday.
        assert_eq!(workload.span.start, at("2027-07-04 22:00"));
        assert_eq!(workload.demand.unwrap().iter().position(|units| *units == 4.0), Some(4 * DAY as usize));
    }

    #[test]
    fn a_dated_scenario_has_the_growth_and_the_events_of_its_date_at_any_length() {
        let scenario = |minutes| {
            let events = vec![event("2027-01-08", DAY)];
            demand(&Load {
                growth: 300.0,
                events,
                change: Some(Change::Event(event("2027-07-05 12:00", HOUR))),
                ..steady(minutes)
            })
        };
        let week = scenario(30 * DAY);
        assert_eq!(week, scenario(YEAR));
        // Half a year at 300% doubles the load. January's event is not played again.
        assert!((week[720] - 8.0).abs() < 0.01 && week.iter().filter(|units| **units > 3.0).count() == 60);
    }

    #[test]
    fn a_burst_comes_at_the_usual_peak_and_not_at_a_freak_one() {
        let mut week = vec![1.0; 168];
        (0..5).for_each(|day| week[day * 24 + 10] = 5.0);
        week[3] = 50.0;
        let mut load = steady(WEEK);
        load.use_week(week, 1.0);
        let usual = demand(&load);
        let burst = demand(&Load { change: Some(Change::Burst { factor: 2.0, minutes: 60 }), ..load });
        let doubled: Vec<usize> = (0..usual.len()).filter(|t| burst[*t] != usual[*t]).collect();
        assert_eq!((doubled.len(), doubled[0] % DAY as usize, burst[doubled[0]]), (60, 600, 10.0));
    }
}

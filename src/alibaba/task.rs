//! Scheduled tasks. The service keeps their times in UTC, so local times are converted on the way in.

use chrono::{Datelike, NaiveDate, NaiveDateTime};
use serde::{Deserialize, Serialize};

use super::cron::Cron;
use super::{Rule, RuleRef};
use crate::choice::choice;
use crate::finding::Id;
use crate::time::{self, DAY, Days, Minute, Span, TimeOfDay, Weekly, YEAR, Zone};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub id: Id,
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub enabled: bool,
    pub action: TaskAction,
    /// The first run, in UTC. It also gives the time of day of repeats, except by cron.
    pub launch: NaiveDateTime,
    pub repeat: Repeat,
    /// In UTC.
    pub until: Option<NaiveDateTime>,
    /// Seconds for which a refused run is tried again.
    pub retry: i64,
    /// The clock that its author thinks in. It is not deployed.
    pub zone: String,
    /// The local day before which its author wants no run. It is not deployed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_day: Option<NaiveDate>,
    /// What it did before its action was switched, to come back when that is switched back. It is not deployed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set_aside: Option<FormerAction>,
    /// How it repeated under other frequencies, with weekdays on its own clock. They are not deployed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_repeats: Vec<Repeat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FormerAction {
    Action(TaskAction),
    /// A rule that no other task ran, and that has left the group.
    OwnRule(Box<Rule>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskAction {
    Run(RuleRef),
    /// Overwrites the group's own settings, for good.
    Set {
        minimum: Option<i64>,
        maximum: Option<i64>,
        desired: Option<i64>,
    },
}

/// Days are UTC days.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Repeat {
    Once,
    Daily {
        every: i64,
    },
    Weekly(Days),
    Monthly {
        first: i64,
        last: i64,
    },
    /// Deployed as a cron expression, since a monthly task takes only numbers.
    LastOfMonth,
    Cron(String),
}

choice! {
    Frequency {
        Once = "once" => "Once",
        Daily = "daily" => "Daily",
        Weekly = "weekly" => "Weekly",
        Monthly = "monthly" => "Monthly",
        LastOfMonth = "last-of-month" => "Monthly, on the last day",
        Cron = "cron" => "By cron",
    }
}

impl TaskAction {
    pub fn rule(&self) -> Option<&RuleRef> {
        if let Self::Run(rule) = self { Some(rule) } else { None }
    }

    pub fn runs_rule(&self) -> bool {
        matches!(self, Self::Run(_))
    }
}

impl Repeat {
    pub fn frequency(&self) -> Frequency {
        match self {
            Self::Once => Frequency::Once,
            Self::Daily { .. } => Frequency::Daily,
            Self::Weekly(_) => Frequency::Weekly,
            Self::Monthly { .. } => Frequency::Monthly,
            Self::LastOfMonth => Frequency::LastOfMonth,
            Self::Cron(_) => Frequency::Cron,
        }
    }

    pub fn is_monthly(&self) -> bool {
        matches!(self, Self::Monthly { .. } | Self::LastOfMonth)
    }
}

impl Task {
    pub fn once(name: &str, action: TaskAction, launch: Minute, zone: &str) -> Self {
        Self {
            id: 0,
            name: name.to_owned(),
            description: String::new(),
            enabled: true,
            action,
            launch: time::digits_of(launch),
            repeat: Repeat::Once,
            until: None,
            retry: 600,
            zone: zone.to_owned(),
            first_day: None,
            set_aside: None,
            former_repeats: Vec::new(),
        }
    }

    pub fn launch_minute(&self) -> Minute {
        time::minute_of(self.launch)
    }

    /// The offset with which its local time was converted.
    pub fn offset(&self) -> i64 {
        Zone::or_utc(&self.zone).offset_at(self.launch_minute())
    }

    pub fn local_launch(&self) -> NaiveDateTime {
        time::digits_of(self.launch_minute() + self.offset())
    }

    pub fn local_time(&self) -> TimeOfDay {
        TimeOfDay::from_minutes(self.launch_minute() + self.offset())
    }

    /// By how many days the date on its own clock is ahead of the UTC date when it runs.
    pub fn days_ahead_of_utc(&self) -> i64 {
        (self.local_launch().date() - self.launch.date()).num_days()
    }

    /// From its first run until it stops repeating.
    pub fn life(&self) -> Span {
        let last = if self.repeat == Repeat::Once { Some(self.launch) } else { self.until };
        Span::new(
            self.launch_minute(),
            last.map_or(Minute::MAX, |last| time::minute_of(last.max(self.launch)) + 1),
        )
    }

    /// Its days and time in UTC, if it repeats alike every week.
    pub fn weekly(&self) -> Option<Weekly> {
        let start = TimeOfDay::from_minutes(self.launch_minute());
        match self.repeat {
            Repeat::Daily { every: 1 } => Some(Weekly::starting(Days::EVERY, start)),
            Repeat::Weekly(days) => Some(Weekly::starting(days, start)),
            _ => None,
        }
    }

    pub fn local_days(&self) -> Option<Days> {
        self.weekly().map(|weekly| weekly.shifted(self.offset()).days)
    }

    fn repeats(&self, range: Span) -> Vec<Minute> {
        let launch = self.launch_minute();
        let times = (range.start.div_euclid(DAY)..=range.end.div_euclid(DAY))
            .map(|day| day * DAY + launch.rem_euclid(DAY));
        let on = |due: &dyn Fn(Minute) -> bool| times.filter(|at| range.contains(*at) && due(*at)).collect();
        match &self.repeat {
            Repeat::Once => Vec::new(),
            Repeat::Daily { every } => on(&|at| ((at - launch) / DAY) % every.max(&1) == 0),
            Repeat::Weekly(days) => on(&|at| days.has(Days::day_at(at))),
            Repeat::Monthly { first, last } => {
                on(&|at| (*first..=*last).contains(&time::digits_of(at).day().into()))
            }
            Repeat::LastOfMonth => on(&|at| time::digits_of(at + DAY).day() == 1),
            Repeat::Cron(text) => Cron::task(text).map_or(Vec::new(), |cron| {
                cron.hourly_at_most().spans(range).iter().map(|span| span.start).collect()
            }),
        }
    }

    /// The first few times from `after` on, within two years.
    pub fn upcoming(&self, after: Minute, count: usize) -> Vec<Minute> {
        let mut times = Vec::new();
        for ahead in [DAY, 40 * DAY, 2 * YEAR] {
            if times.len() < count {
                times = self.firings(Span::lasting(after, ahead));
            }
        }
        times.truncate(count);
        times
    }

    /// When it is due within `range`, whether or not it is enabled.
    pub fn firings(&self, range: Span) -> Vec<Minute> {
        let launch = self.launch_minute();
        let life = Span::new(launch + 1, self.until.map_or(Minute::MAX, |until| time::minute_of(until) + 1));
        let repeats = life.overlap(range).map_or(Vec::new(), |range| self.repeats(range));
        range.contains(launch).then_some(launch).into_iter().chain(repeats).collect()
    }
}

/// Changes of timing. The service also runs a task once at its launch time, so each of these moves that on to a
/// time at which the task is due anyway.
impl Task {
    /// A frequency that it had before comes back with its days.
    pub fn set_frequency(&mut self, frequency: Frequency, now: Minute) {
        let present = match (&self.repeat, self.local_days()) {
            (Repeat::Weekly(_), Some(days)) => Repeat::Weekly(days),
            (other, _) => other.clone(),
        };
        self.former_repeats.retain(|former| former.frequency() != present.frequency());
        self.former_repeats.push(present);
        let former = self.former_repeats.iter().position(|former| former.frequency() == frequency);
        let repeat = match former {
            Some(index) => self.former_repeats.remove(index),
            None => self.usual_repeat(frequency),
        };
        self.set_repeat(repeat, now);
    }

    fn usual_repeat(&self, frequency: Frequency) -> Repeat {
        let at = TimeOfDay::from_minutes(self.launch_minute());
        match frequency {
            Frequency::Once => Repeat::Once,
            Frequency::Daily => Repeat::Daily { every: 1 },
            Frequency::Weekly => Repeat::Weekly(Days::WEEKDAYS),
            Frequency::Monthly => Repeat::Monthly { first: 1, last: 1 },
            Frequency::LastOfMonth => Repeat::LastOfMonth,
            Frequency::Cron => {
                let days = match self.repeat {
                    Repeat::Weekly(days) if !days.is_empty() => {
                        format!(
                            "? * {}",
                            days.iter().map(|day| (day + 1).to_string()).collect::<Vec<_>>().join(",")
                        )
                    }
                    Repeat::Monthly { first, last } => format!("{first}-{last} * ?"),
                    Repeat::LastOfMonth => "L * ?".to_owned(),
                    _ => "* * ?".to_owned(),
                };
                Repeat::Cron(format!("{} {} {days}", at.minute(), at.hour()))
            }
        }
    }

    /// Weekly days are local ones.
    pub fn set_repeat(&mut self, repeat: Repeat, now: Minute) {
        let (mut midnight, time) = (self.first_midnight(now), self.local_time());
        if repeat.frequency() != self.repeat.frequency() && midnight < self.tomorrow(now) {
            (midnight, self.first_day) = (self.tomorrow(now), None);
        }
        let a_year_on = time::digits_of((now + YEAR).div_euclid(DAY) * DAY);
        self.until = (repeat != Repeat::Once).then(|| self.until.unwrap_or(a_year_on));
        let days = if let Repeat::Weekly(days) = repeat { Some(days) } else { None };
        let by_cron = matches!(repeat, Repeat::Cron(_));
        self.repeat = repeat;
        self.launch_from(
            midnight + if by_cron && self.has_runs(midnight) { 0 } else { time.minutes() },
            days,
        );
    }

    pub fn set_clock(&mut self, time: TimeOfDay, zone: &str, now: Minute) {
        let (midnight, days, was_ahead) =
            (self.first_midnight(now), self.local_days(), self.launch_minute() > now);
        self.zone = zone.to_owned();
        if matches!(self.repeat, Repeat::Cron(_)) {
            return;
        }
        if !self.repeat.is_monthly() {
            return self.launch_from(midnight + time.minutes(), days);
        }
        self.keep_utc_day_at(time);
        if was_ahead && self.launch_minute() <= now {
            self.launch_from(self.tomorrow(now) + time.minutes(), None);
        }
        self.first_day = self.first_day.map(|_| self.local_launch().date());
    }

    /// `first` is on its own clock.
    pub fn set_first_run(&mut self, first: NaiveDateTime) {
        self.first_day = Some(first.date());
        self.launch_from(time::minute_of(first), self.local_days());
    }

    /// Moves every run later, or earlier if `minutes` is negative.
    pub fn shift(&mut self, minutes: i64) {
        let launch = self.launch_minute() + minutes;
        if let Repeat::Weekly(days) = &mut self.repeat {
            *days = days.later_by(launch.div_euclid(DAY) - (launch - minutes).div_euclid(DAY));
        }
        (self.launch, self.first_day) = (time::digits_of(launch), None);
    }

    fn tomorrow(&self, now: Minute) -> Minute {
        (Zone::or_utc(&self.zone).wall(now).div_euclid(DAY) + 1) * DAY
    }

    fn has_runs(&self, from: Minute) -> bool {
        !self.repeats(Span::lasting(from, YEAR)).is_empty()
    }

    /// The local midnight from which the first run is sought. A launch that is not simply the next time that the
    /// task is due was chosen by someone, and is remembered as such.
    fn first_midnight(&mut self, now: Minute) -> Minute {
        if self.first_day.is_none() {
            let mut soonest = self.clone();
            soonest.launch_from(self.tomorrow(now) + self.local_time().minutes(), self.local_days());
            if soonest.launch != self.launch {
                self.first_day = Some(self.local_launch().date());
            }
        }
        self.first_day.map_or(self.tomorrow(now), time::midnight)
    }

    /// Launches when it is first due from the local time `wall` on. `days` are the local days of a weekly task.
    fn launch_from(&mut self, wall: Minute, days: Option<Days>) {
        let days = days.filter(|_| matches!(self.repeat, Repeat::Weekly(_)));
        let is_due = |wall: &Minute| days.is_none_or(|days| days.has(Days::day_at(*wall)));
        let wall = (0..7).map(|later| wall + later * DAY).find(is_due).unwrap_or(wall);
        let launch = Zone::or_utc(&self.zone).instant(wall);
        if let Some(days) = days {
            self.repeat = Repeat::Weekly(days.later_by(launch.div_euclid(DAY) - wall.div_euclid(DAY)));
        }
        self.launch = time::digits_of(launch);
        self.launch =
            time::digits_of(self.repeats(Span::lasting(launch, YEAR)).first().copied().unwrap_or(launch));
        // The clocks may have changed on the way there.
        if self.repeat.is_monthly() {
            self.keep_utc_day_at(TimeOfDay::from_minutes(wall));
        }
    }

    fn keep_utc_day_at(&mut self, local: TimeOfDay) {
        let utc_midnight = time::midnight(self.launch.date());
        // Twice, since the first move may cross a clock change.
        for _ in 0..2 {
            self.launch = time::digits_of(utc_midnight + (local.minutes() - self.offset()).rem_euclid(DAY));
        }
    }
}

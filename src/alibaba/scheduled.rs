//! Scheduled tasks. The service keeps their times in UTC, so local times are converted on the way in.

use chrono::{Datelike, NaiveDateTime};
use serde::{Deserialize, Serialize};

use super::cron::Cron;
use super::{Group, RuleRef};
use crate::finding::Id;
use crate::sim::Direction;
use crate::sim::overlay::{Entry, Pattern, Scheduled, Timetable, Tone};
use crate::time::{self, DAY, Days, Minute, Span, TimeOfDay, Weekly, YEAR, Zone};
use crate::words;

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
    Daily { every: i64 },
    Weekly(Days),
    Monthly { first: i64, last: i64 },
    Cron(String),
}

impl Task {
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

    /// Sets the first run from a local time, and for a weekly task its local days.
    /// The service also runs a task once at its launch time, so that is moved on to a time when it is due anyway.
    pub fn set_local(&mut self, wall: Minute, days: Option<Days>, zone: &str) {
        let clock = Zone::or_utc(zone);
        let days = days.filter(|_| matches!(self.repeat, Repeat::Weekly(_)));
        let due = |wall: &Minute| days.is_none_or(|days| days.has(Days::day_at(*wall)));
        let wall = (0..7).map(|later| wall + later * DAY).find(due).unwrap_or(wall);
        let launch = clock.instant(wall);
        (self.launch, self.zone) = (time::digits_of(launch), zone.to_owned());
        if let Some(days) = days {
            self.repeat = Repeat::Weekly(days.later_by(launch.div_euclid(DAY) - wall.div_euclid(DAY)));
        }
        self.launch =
            time::digits_of(self.repeats(Span::lasting(launch, YEAR)).first().copied().unwrap_or(launch));
    }

    /// Changes how it repeats. Weekly days are local ones.
    pub fn set_repeat(&mut self, repeat: Repeat, now: Minute) {
        let days = if let Repeat::Weekly(days) = repeat { Some(days) } else { None };
        let time_of_day = (self.launch_minute() + self.offset()).rem_euclid(DAY);
        let tomorrow = (Zone::or_utc(&self.zone).wall(now).div_euclid(DAY) + 1) * DAY + time_of_day;
        let first = if repeat == Repeat::Once {
            tomorrow.max(self.launch_minute() + self.offset())
        } else {
            tomorrow
        };
        self.until = (repeat != Repeat::Once)
            .then(|| self.until.unwrap_or(time::digits_of((now + YEAR).div_euclid(DAY) * DAY)));
        self.repeat = repeat;
        self.set_local(first, days, &self.zone.clone());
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
            Repeat::Cron(text) => Cron::task(text).map_or(Vec::new(), |cron| {
                cron.hourly_at_most().spans(range).iter().map(|it| it.start).collect()
            }),
        }
    }

    /// When it is due within `range`, whether or not it is enabled.
    pub fn firings(&self, range: Span) -> Vec<Minute> {
        let launch = self.launch_minute();
        let life = Span::new(launch + 1, self.until.map_or(Minute::MAX, |until| time::minute_of(until) + 1));
        let repeats = life.overlap(range).map_or(Vec::new(), |range| self.repeats(range));
        range.contains(launch).then_some(launch).into_iter().chain(repeats).collect()
    }
}

impl Group {
    /// Adds a task that repeats weekly at a local time, from tomorrow and for a year.
    pub fn add_task(&mut self, name: &str, action: TaskAction, when: Weekly, zone: &str, now: Minute) -> Id {
        let (id, name) = (self.next_id(), self.free_name(name));
        let launch =
            time::digits_of(Zone::or_utc(zone).instant(now.div_euclid(DAY) * DAY + when.start.minutes()));
        let zone = zone.to_owned();
        let mut task = Task {
            id,
            name,
            description: String::new(),
            enabled: true,
            action,
            launch,
            repeat: Repeat::Once,
            until: None,
            retry: 600,
            zone,
        };
        task.set_repeat(Repeat::Weekly(when.days), now);
        self.tasks.push(task);
        id
    }

    /// Sets the minimum. With a desired size in use, the service rejects a task that leaves that out.
    pub fn setting_minimum(&self, minimum: i64) -> TaskAction {
        TaskAction::Set { minimum: Some(minimum), maximum: None, desired: self.desired.map(|_| minimum) }
    }

    /// "set to 10" or "minimum 8".
    pub fn effect_of(&self, task: &Task) -> String {
        match &task.action {
            TaskAction::Run(rule) => match self.resolve(rule).and_then(|rule| rule.simple()) {
                Some(simple) => simple.adjustment.label(simple.value).replace('=', "set to "),
                None => "no rule".to_owned(),
            },
            TaskAction::Set { minimum, maximum, desired } => {
                let sizes = [("minimum", minimum), ("maximum", maximum), ("desired", desired)];
                sizes
                    .iter()
                    .filter_map(|(name, size)| Some(format!("{name} {}", size.as_ref()?)))
                    .collect::<Vec<_>>()
                    .join(", ")
            }
        }
    }

    pub fn require_schedule(&self) -> Result<(), String> {
        let on_schedule = self
            .unresolved
            .iter()
            .filter(|it| ["effective", "launch", "repeat", "until"].contains(&it.place.field.as_str()));
        crate::unresolved::require_none(&on_schedule.cloned().collect::<Vec<_>>())?;
        let periods = self.alarms.iter().map(|alarm| (&alarm.name, alarm.effective.parse().err()));
        let crons = self.tasks.iter().map(|task| {
            (&task.name, if let Repeat::Cron(text) = &task.repeat { Cron::task(text).err() } else { None })
        });
        periods.chain(crons).try_for_each(|(name, error)| {
            error.map_or(Ok(()), |error| Err(format!("In {}: {error}", words::quoted(name))))
        })
    }

    pub fn timetable(&self, range: Span) -> Result<Timetable, String> {
        self.require_schedule()?;
        let mut timetable = Timetable::default();
        for (row, alarm) in self.all_alarms(0.0).iter().filter(|alarm| alarm.enabled).enumerate() {
            let (tone, effect) = if self.direction_of(alarm) == Direction::In {
                (Tone::In, "may scale in")
            } else {
                (Tone::Out, "may scale out")
            };
            let entry = |when| Entry {
                when,
                item: alarm.id,
                name: alarm.name.clone(),
                effect: effect.to_owned(),
                tone,
                row,
            };
            timetable
                .spans
                .extend(alarm.effective.parse().iter().flat_map(|cron| cron.spans(range)).map(entry));
        }
        for task in self.tasks.iter().filter(|task| task.enabled) {
            let entry = |when| Entry {
                when,
                item: task.id,
                name: task.name.clone(),
                effect: self.effect_of(task),
                tone: Tone::Quiet,
                row: 0,
            };
            timetable.firings.extend(task.firings(range).into_iter().map(entry));
        }
        timetable.spans.sort_by_key(|entry| entry.when.start);
        timetable.firings.sort_by_key(|entry| entry.when);
        Ok(timetable)
    }

    pub fn schedules(&self, now: Minute) -> Vec<Scheduled> {
        let weekly =
            |cron: &Cron| cron.as_weekly().map(|windows| Pattern::Weekly(windows, Zone::fixed(cron.offset)));
        let periods = self.alarms.iter().filter_map(|alarm| {
            let cron = alarm.effective.parse().ok().filter(|cron| !cron.is_always())?;
            let pattern = weekly(&cron).unwrap_or_else(|| {
                cron.upcoming(now, 1).first().map_or(Pattern::Times(Vec::new()), |span| Pattern::Dates(*span))
            });
            Some(Scheduled {
                item: alarm.id,
                name: alarm.name.clone(),
                zone: alarm.effective.zone(),
                pattern,
            })
        });
        let tasks = self.tasks.iter().map(|task| {
            let by_cron = if let Repeat::Cron(text) = &task.repeat {
                Cron::task(text).ok().and_then(|cron| weekly(&cron.hourly_at_most()))
            } else {
                None
            };
            let coming =
                || Pattern::Times(task.firings(Span::lasting(now, YEAR)).into_iter().take(2).collect());
            let pattern = task
                .weekly()
                .map(|it| Pattern::Weekly(vec![it], Zone::utc()))
                .or(by_cron)
                .unwrap_or_else(coming);
            Scheduled { item: task.id, name: task.name.clone(), zone: Zone::or_utc(&task.zone), pattern }
        });
        periods.chain(tasks).collect()
    }
}

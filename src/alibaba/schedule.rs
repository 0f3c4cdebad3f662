//! What is in force when: the effective periods of alarms, and the runs of scheduled tasks.

use super::cron::Cron;
use super::{Field, Group, Repeat, Task, TaskAction};
use crate::finding::{Id, unresolved};
use crate::sim::Direction;
use crate::sim::overlay::{Entry, Pattern, Scheduled, Timetable, Tone};
use crate::time::{Minute, Span, Weekly, Zone};
use crate::words;

impl Group {
    /// Sets the minimum. With a desired size in use, the service rejects a task that leaves that out.
    pub fn setting_minimum(&self, minimum: i64) -> TaskAction {
        TaskAction::Set { minimum: Some(minimum), maximum: None, desired: self.desired.map(|_| minimum) }
    }

    /// Puts the minimum back. The desired size stays at `raised`, for the scale-in tasks to lower as load allows.
    pub fn releasing_from(&self, raised: i64) -> TaskAction {
        TaskAction::Set { minimum: Some(self.minimum), maximum: None, desired: self.desired.map(|_| raised) }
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

    /// With no scheduled task, and each event-triggered one effective all the time.
    pub fn without_schedules(&self) -> Self {
        let mut group = Self { tasks: Vec::new(), desired: None, ..self.clone() };
        group.unresolved.retain(|entry| self.task(entry.place.item).is_none());
        group.alarms.iter_mut().for_each(|alarm| alarm.effective = Default::default());
        group
    }

    pub fn require_schedule(&self) -> Result<(), String> {
        let of_schedule = [Field::Effective, Field::Launch, Field::Repeat, Field::Until];
        unresolved::require_none(
            self.unresolved.iter().filter(|entry| entry.place.field.is_any(&of_schedule)),
        )?;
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
            let effect = self.effect_of(task);
            let entry = |when| Entry {
                when,
                item: task.id,
                name: task.name.clone(),
                effect: effect.clone(),
                tone: Tone::Quiet,
                row: 0,
            };
            timetable.firings.extend(task.firings(range).into_iter().map(entry));
        }
        timetable.spans.sort_by_key(|entry| entry.when.start);
        timetable.firings.sort_by_key(|entry| entry.when);
        Ok(timetable)
    }

    /// The daily window that an alarm's effective period amounts to.
    pub fn window_of(&self, alarm: Id) -> Option<Weekly> {
        Some(self.alarm(alarm)?.effective.window()?.window)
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
                life: alarm.enabled.then_some(Span::ALWAYS),
            })
        });
        let tasks = self.tasks.iter().map(|task| {
            let by_cron = if let Repeat::Cron(text) = &task.repeat {
                Cron::task(text).ok().and_then(|cron| weekly(&cron.hourly_at_most()))
            } else {
                None
            };
            let coming = || Pattern::Times(task.upcoming(now, 2));
            let pattern = task
                .weekly()
                .map(|window| Pattern::Weekly(vec![window], Zone::utc()))
                .or(by_cron)
                .unwrap_or_else(coming);
            let life = task.enabled.then(|| task.life());
            Scheduled {
                item: task.id,
                name: task.name.clone(),
                zone: Zone::or_utc(&task.zone),
                pattern,
                life,
            }
        });
        periods.chain(tasks).collect()
    }
}

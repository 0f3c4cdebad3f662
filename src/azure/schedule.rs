//! Which profile is in force when: as Azure resolves it, and as the user meant it.

use super::{Dates, Field, Profile, Schedule, Setting, symbolic};
use crate::finding::unresolved;
use crate::finding::{Id, Place};
use crate::sim::overlay::{Entry, Pattern, Scheduled, Timetable, Tone};
use crate::time::{self, Minute, Span, Weekly, Zone, push_merged};
use crate::words;

/// The index of the profile in force, in spans that cover a range without gaps.
pub type Spans = Vec<(Span, Option<usize>)>;

/// As Azure does it: the first fixed date that applies, else the recurrence that started last, else the default.
pub fn resolve(setting: &Setting, range: Span) -> Spans {
    // Of recurrences that start together the first listed wins. Azure does not say, so a check reports ties.
    let mut starts: Vec<(Minute, usize)> = Vec::new();
    for (index, profile) in setting.profiles.iter().enumerate().rev() {
        starts.extend(occurrences(profile, range).into_iter().map(|(span, _)| (span.start, index)));
    }
    starts.sort_by_key(|(start, _)| *start);
    let dated: Vec<(Span, usize)> = setting
        .profiles
        .iter()
        .enumerate()
        .filter_map(|(index, profile)| Some((profile.dates()?.span(), index)))
        .collect();
    let default = setting.profiles.iter().position(|profile| profile.schedule == Schedule::None);

    let edges = starts
        .iter()
        .map(|(start, _)| *start)
        .chain(dated.iter().flat_map(|(span, _)| [span.start, span.end]));
    cut(range, edges, |at| {
        let recurring = starts[..starts.partition_point(|(start, _)| *start <= at)].last();
        let dated = dated.iter().find(|(span, _)| span.contains(at));
        dated.map(|(_, index)| *index).or(recurring.map(|(_, index)| *index)).or(default)
    })
}

/// Every occurrence of a recurring condition, in order of start.
pub(super) struct Windows(Vec<Occurrence>);

pub(super) struct Occurrence {
    pub span: Span,
    pub condition: Id,
    pub weekday: i64,
    pub has_end: bool,
}

impl Windows {
    pub fn of(setting: &Setting, range: Span) -> Self {
        let mut all = Vec::new();
        for profile in setting.profiles.iter().rev().filter(|profile| !profile.is_helper()) {
            let has_end = profile.recurrence().is_some_and(|recurrence| recurrence.window.length.is_some());
            let found = occurrences(profile, range).into_iter();
            all.extend(found.map(|(span, weekday)| Occurrence {
                span,
                condition: profile.id,
                weekday,
                has_end,
            }));
        }
        all.sort_by_key(|occurrence| occurrence.span.start);
        for index in 0..all.len() {
            if !all[index].has_end {
                all[index].span.end = all.get(index + 1).map_or(Minute::MAX, |next| next.span.start);
            }
        }
        Self(all)
    }

    pub fn all(&self) -> &[Occurrence] {
        &self.0
    }

    /// Of the windows that are open, the one that started last.
    pub fn meant_at(&self, at: Minute) -> Option<&Occurrence> {
        let started = &self.0[..self.0.partition_point(|occurrence| occurrence.span.start <= at)];
        let longest = i64::from(u16::MAX);
        started
            .iter()
            .rev()
            .take_while(|occurrence| occurrence.span.start > at - longest)
            .find(|occurrence| occurrence.span.contains(at))
    }
}

/// The recurring condition that the user means to be in force. `None` is the default.
pub fn meant(setting: &Setting, range: Span) -> Vec<(Span, Option<Id>)> {
    let windows = Windows::of(setting, range);
    let edges = windows.0.iter().flat_map(|occurrence| [occurrence.span.start, occurrence.span.end]);
    cut(range, edges, |at| windows.meant_at(at).map(|occurrence| occurrence.condition))
}

/// The first stretch in which the profiles do not bring about the windows: the condition meant, and the one in force.
pub fn first_mismatch(setting: &Setting, range: Span) -> Option<(Span, Id, Id)> {
    let mut weekly = setting.clone();
    weekly.profiles.retain(|profile| profile.dates().is_none());
    let default = weekly.default_condition()?.id;
    let lead = |id: Id| weekly.profile(id).map_or(id, |profile| weekly.condition_of(profile).id);
    let actual = resolve(&weekly, range);
    meant(&weekly, range).into_iter().find_map(|(span, meant)| {
        let meant = lead(meant.unwrap_or(default));
        let from = actual.partition_point(|(other, _)| other.end <= span.start);
        actual[from..].iter().map_while(|(other, index)| Some((span.overlap(*other)?, *index))).find_map(
            |(span, index)| {
                let found = lead(weekly.profiles[index?].id);
                (found != meant).then_some((span, meant, found))
            },
        )
    })
}

/// Splits `range` at `edges`, and labels each piece by its first minute.
fn cut<T: PartialEq>(
    range: Span,
    edges: impl Iterator<Item = Minute>,
    label: impl Fn(Minute) -> T,
) -> Vec<(Span, T)> {
    let mut edges: Vec<Minute> =
        edges.filter(|at| range.contains(*at)).chain([range.start, range.end]).collect();
    edges.sort_unstable();
    edges.dedup();
    let mut spans = Vec::new();
    for pair in edges.windows(2) {
        push_merged(&mut spans, Span::new(pair[0], pair[1]), label(pair[0]));
    }
    spans
}

pub(super) fn occurrences(profile: &Profile, range: Span) -> Vec<(Span, i64)> {
    profile.recurrence().map_or_else(Vec::new, |recurrence| {
        recurrence.window.occurrences(&Zone::or_utc(&recurrence.zone), range)
    })
}

impl Dates {
    pub fn span(&self) -> Span {
        let zone = Zone::or_utc(&self.zone);
        Span::new(zone.instant(time::minute_of(self.start)), zone.instant(time::minute_of(self.end)))
    }
}

impl Setting {
    /// Refuses schedules whose meaning would be a guess.
    pub fn require_schedule(&self) -> Result<(), String> {
        let on_schedule =
            |place: &Place| place.field == Field::Profiles || place.field.is_any(&Field::OF_SCHEDULE);
        unresolved::require_none(self.unresolved.iter().filter(|entry| on_schedule(&entry.place)))?;
        for profile in &self.profiles {
            if let Some(zone) = profile.zone_name().filter(|name| Zone::find(name).is_none()) {
                return Err(format!("The time zone {} is unknown.", words::quoted(zone)));
            }
            if profile.recurrence().is_some_and(|recurrence| recurrence.listed.is_some()) {
                return Err(format!(
                    "{} lists several hours or minutes, which Azure refuses.",
                    profile.title()
                ));
            }
        }
        Ok(())
    }

    /// The colour of a condition, wherever it is shown.
    pub fn tone_of(&self, condition: &Profile) -> Tone {
        let mut further = self.conditions().into_iter().filter(|other| !self.is_default(other));
        further.position(|other| other.id == condition.id).map_or(Tone::Quiet, Tone::Series)
    }

    pub fn timetable(&self, range: Span) -> Result<Timetable, String> {
        self.require_schedule()?;
        let mut shown = Vec::new();
        for (span, index) in resolve(self, range) {
            let Some(profile) = index.map(|index| &self.profiles[index]) else { continue };
            push_merged(&mut shown, span, self.shown_as(profile).id);
        }
        let entry = |(when, item): (Span, Id)| {
            let condition = self.profile(item)?;
            let (name, effect) = (symbolic::readable(&condition.name), condition.range());
            Some(Entry { when, item, name, effect, tone: self.tone_of(condition), row: 0 })
        };
        Ok(Timetable { spans: shown.into_iter().filter_map(entry).collect(), firings: Vec::new() })
    }

    /// Whether only the default condition is in force during a window.
    pub fn has_room_for(&self, window: Weekly, zone: &Zone, run: Span) -> bool {
        let Ok(timetable) = self.timetable(run) else { return false };
        let is_default = |item: Id| self.profile(item).is_some_and(|condition| self.is_default(condition));
        let taken: Vec<Span> =
            timetable.spans.iter().filter(|entry| !is_default(entry.item)).map(|entry| entry.when).collect();
        window
            .occurrences(zone, run)
            .iter()
            .all(|(own, _)| taken.iter().all(|span| span.overlap(*own).is_none()))
    }

    /// The name and colour of every condition, whether or not it is ever in force.
    pub fn legend(&self) -> Vec<(String, Tone)> {
        let entry = |profile: &Profile| (symbolic::readable(&profile.name), self.tone_of(profile));
        self.conditions().into_iter().map(entry).collect()
    }

    /// The weekly window that the user wrote for a condition.
    pub fn window_of(&self, condition: Id) -> Option<Weekly> {
        let profile = self.profile(condition).filter(|profile| !profile.is_companion())?;
        Some(profile.recurrence()?.window)
    }

    pub fn schedules(&self) -> Vec<Scheduled> {
        let scheduled = self.profiles.iter().filter(|profile| !profile.is_helper()).filter_map(|profile| {
            let zone = Zone::find(profile.zone_name()?)?;
            let weekly =
                profile.recurrence().map(|recurrence| Pattern::Weekly(vec![recurrence.window], zone.clone()));
            let pattern = weekly.or(profile.dates().map(|dates| Pattern::Dates(dates.span())))?;
            let life = profile.dates().map_or(Span::ALWAYS, |dates| Span::new(Minute::MIN, dates.span().end));
            Some(Scheduled {
                item: profile.id,
                name: symbolic::readable(&profile.name),
                zone,
                pattern,
                life: Some(life),
            })
        });
        scheduled.collect()
    }
}

#[cfg(test)]
mod tests;

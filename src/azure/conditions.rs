//! Conditions with a start and an end, as a view of the profiles.
//!
//! A recurrence has no end in Azure. An end is another profile, a helper, that starts then: a copy of the
//! default, or of an overlapped condition that resumes. Edits go through here so that the helpers follow.

use super::schedule::Windows;
use super::{Field, Profile, Recurrence, Role, Schedule, Setting, symbolic};
use crate::finding::{Id, Place, unresolved};
use crate::names;
use crate::time::{DAY, Days, Span, TimeOfDay, WEEK, Weekly, YEAR, Zone};
use crate::words;

/// 3 January 2028. Helpers for conditions in different zones are worked out over the year from here.
const REFERENCE_MONDAY: i64 = 21_186 * DAY;

impl Profile {
    /// Whether it exists only to end a condition, and is rewritten with it.
    pub fn is_helper(&self) -> bool {
        matches!(self.role, Role::Companion { ends: 1.., .. } | Role::Resumption { .. })
    }

    pub fn is_companion(&self) -> bool {
        matches!(self.role, Role::Companion { .. })
    }

    /// Its name as it stands in a sentence.
    pub fn title(&self) -> String {
        words::quoted(&symbolic::readable(&self.name))
    }

    pub(super) fn follows(&self, condition: Id) -> bool {
        matches!(self.role, Role::Companion { ends: id, .. } | Role::Resumption { after: id, .. } if id == condition)
    }
}

impl Setting {
    /// The first companion, which is what really runs, or else the profile without a schedule.
    pub fn default_condition(&self) -> Option<&Profile> {
        let plain = self.profiles.iter().find(|profile| profile.schedule == Schedule::None);
        let companions = || self.profiles.iter().filter(|profile| profile.is_companion());
        let copied = plain.filter(|plain| companions().any(|companion| companion.scales_like(plain)));
        copied.or(companions().next()).or(plain)
    }

    pub fn is_default(&self, profile: &Profile) -> bool {
        self.default_condition().is_some_and(|default| default.id == profile.id)
    }

    /// The condition that a profile is meant to be a copy of, or itself.
    pub fn condition_of<'a>(&'a self, profile: &'a Profile) -> &'a Profile {
        match profile.role {
            Role::Condition => Some(profile),
            Role::Companion { .. } => self.default_condition(),
            Role::Resumption { of, .. } => self.profile(of),
        }
        .unwrap_or(profile)
    }

    /// Like [`Self::condition_of`], but a copy that has drifted stands for itself, so that nothing is hidden.
    pub fn shown_as<'a>(&'a self, profile: &'a Profile) -> &'a Profile {
        let condition = self.condition_of(profile);
        if condition.id == profile.id || self.is_copy(condition, profile) { condition } else { profile }
    }

    /// As if one condition were in force all the time.
    pub fn with_only(&self, id: Id) -> Option<Self> {
        let profile =
            Profile { schedule: Schedule::None, role: Role::Condition, ..self.profile(id)?.clone() };
        let unresolved = self.unresolved.iter().filter(|entry| entry.place.item == id).cloned().collect();
        Some(Self {
            profiles: vec![profile],
            enabled: self.enabled,
            manual: self.manual,
            target: self.target.clone(),
            unresolved,
            ..Self::default()
        })
    }

    /// The profiles without their faithful copies, the default first.
    pub fn conditions(&self) -> Vec<&Profile> {
        let mut shown: Vec<_> =
            self.profiles.iter().filter(|profile| self.shown_as(profile).id == profile.id).collect();
        shown.sort_by_key(|profile| !self.is_default(profile));
        shown
    }

    /// Runs a change to one condition. Its copies follow, and so do the helpers if its schedule changed.
    pub(super) fn with_copies<T>(&mut self, id: Id, change: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.profile(id).cloned();
        let copies =
            self.profiles.iter().filter(|profile| profile.id != id && self.shown_as(profile).id == id);
        let copies: Vec<Id> = copies.map(|profile| profile.id).collect();
        let result = change(self);
        let Some((before, after)) = before.zip(self.profile(id).cloned()) else { return result };
        for copy in copies {
            self.scale_like(copy, &after);
            if let Some(copy) = self.profile_mut(copy).filter(|_| after.name != before.name) {
                copy.name.clone_from(&after.name);
            }
        }
        if after.schedule != before.schedule && !after.is_companion() {
            self.rebuild_helpers();
        }
        result
    }

    pub fn edit(&mut self, id: Id, change: impl FnOnce(&mut Profile)) {
        self.with_copies(id, |setting| setting.profile_mut(id).map(change));
    }

    /// Adds a copy of `like` under a free name, and returns its id.
    pub fn add_condition(&mut self, name: &str, like: &Profile, schedule: Schedule) -> Id {
        let name = names::unused(name, " ", |name| self.profiles.iter().any(|other| other.name == name));
        let id = self.insert_copy(self.profiles.len(), like, |copy| {
            (copy.name, copy.schedule, copy.role) = (name, schedule, Role::Condition);
        });
        self.rebuild_helpers();
        id
    }

    /// Adds a weekly window that starts out scaling as the default does.
    pub fn add_window(&mut self, name: &str, window: Weekly, zone: &str) -> Id {
        let smallest = self.target.sizes().at_least(1);
        let like = self.default_condition().cloned().unwrap_or_else(|| Profile::new(0, "", [smallest; 3]));
        self.add_condition(name, &like, Schedule::weekly(window, zone))
    }

    pub fn remove_condition(&mut self, id: Id) {
        self.profiles.retain(|profile| profile.id != id);
        self.rebuild_helpers();
    }

    /// Swaps a condition with the one `by` places further on. Order decides between overlapping fixed dates.
    pub fn move_condition(&mut self, id: Id, by: isize) {
        let order: Vec<Id> = self
            .conditions()
            .iter()
            .filter(|profile| !self.is_default(profile))
            .map(|profile| profile.id)
            .collect();
        let neighbour =
            order.iter().position(|other| *other == id).and_then(|at| order.get(at.checked_add_signed(by)?));
        let index = |id: Id| self.profiles.iter().position(|profile| profile.id == id);
        if let Some((one, other)) = index(id).zip(neighbour.and_then(|id| index(*id))) {
            self.profiles.swap(one, other);
            self.rebuild_helpers();
        }
    }

    /// Rewrites the helpers from the conditions' windows. One that is still needed keeps its id and its place.
    pub fn rebuild_helpers(&mut self) {
        let needed = self.needed_helpers();
        if self.default_condition().is_none()
            && let Some(first_ended) = needed.first().and_then(|(ended, ..)| self.profile(*ended)).cloned()
        {
            self.insert_copy(self.profiles.len(), &first_ended, |copy| {
                (copy.name, copy.schedule) = ("Default".to_owned(), Schedule::None);
            });
        }
        let Some(default) = self.default_condition().cloned() else { return };
        let had_companions = self.profiles.iter().any(Profile::is_companion);
        let mut kept = Vec::new();
        for (ended, resumes, recurrence) in needed {
            let role = match resumes {
                Some(of) => Role::Resumption { of, after: ended },
                None => Role::Companion { ends: ended, stray_name: None },
            };
            let same = |profile: &Profile| {
                profile.follows(ended) && self.condition_of(profile).id == resumes.unwrap_or(default.id)
            };
            let index = self.profiles.iter().position(same).unwrap_or_else(|| {
                // As in the portal, the plain default becomes the first companion: Azure would never choose it.
                let plain = self
                    .profiles
                    .iter()
                    .position(|profile| profile.id == default.id && profile.schedule == Schedule::None);
                if let Some(index) = plain.filter(|_| resumes.is_none() && !had_companions) {
                    self.profiles[index].role = role;
                    return index;
                }
                let index =
                    self.profiles.iter().position(|profile| profile.id == ended).map_or(0, |index| index + 1);
                let source = resumes.and_then(|of| self.profile(of)).unwrap_or(&default).clone();
                self.insert_copy(index, &source, |helper| helper.role = role);
                index
            });
            self.profiles[index].schedule = Schedule::Weekly(recurrence);
            kept.push(self.profiles[index].id);
        }
        let place = self.profiles.iter().position(|profile| profile.id == default.id);
        self.profiles.retain(|profile| !profile.is_helper() || kept.contains(&profile.id));
        if self.default_condition().is_none() {
            let plain = Profile { schedule: Schedule::None, role: Role::Condition, ..default };
            self.profiles.insert(place.unwrap_or(0).min(self.profiles.len()), plain);
        }
    }

    /// For each: the condition that ends, the one that resumes (or the default), and when.
    fn needed_helpers(&self) -> Vec<(Id, Option<Id>, Recurrence)> {
        let zones: Vec<_> = self
            .profiles
            .iter()
            .filter_map(|profile| Some(Zone::or_utc(&profile.recurrence()?.zone)))
            .collect();
        let one_clock = zones.iter().all(|zone| *zone == zones[0]);
        let range = Span::lasting(REFERENCE_MONDAY + WEEK, if one_clock { WEEK } else { YEAR });
        let windows = Windows::of(self, range);
        let mut ends: Vec<(Id, i64, Option<Id>)> = Vec::new();
        for ending in windows
            .all()
            .iter()
            .filter(|occurrence| occurrence.has_end && range.contains(occurrence.span.end))
        {
            let in_force =
                windows.meant_at(ending.span.end - 1).is_some_and(|last| std::ptr::eq(last, ending));
            let next = windows.meant_at(ending.span.end);
            let decided =
                ends.iter().any(|(id, weekday, _)| (*id, *weekday) == (ending.condition, ending.weekday));
            // A window that starts just then needs no help, and a second start would tie with it.
            if in_force && !decided && next.is_none_or(|next| next.span.start != ending.span.end) {
                ends.push((ending.condition, ending.weekday, next.map(|next| next.condition)));
            }
        }
        let mut helpers: Vec<(Id, Option<Id>, Recurrence)> = Vec::new();
        for profile in &self.profiles {
            let Some((own, (time, later))) =
                profile.recurrence().and_then(|recurrence| Some((recurrence, recurrence.window.end()?)))
            else {
                continue;
            };
            for &(ended, _, resumes) in ends.iter().filter(|(ended, ..)| *ended == profile.id) {
                let days = ends
                    .iter()
                    .filter(|(id, _, next)| (*id, *next) == (ended, resumes))
                    .map(|(_, weekday, _)| weekday + later);
                if !helpers.iter().any(|(id, next, _)| (*id, *next) == (ended, resumes)) {
                    let window = Weekly::starting(days.collect(), time);
                    helpers.push((
                        ended,
                        resumes,
                        Recurrence { zone: own.zone.clone(), window, listed: None },
                    ));
                }
            }
        }
        helpers
    }

    /// After reading: gives each condition the end that its helpers imply, and unpairs those that imply none.
    pub(super) fn infer_ends(&mut self) {
        for index in 0..self.profiles.len() {
            let id = self.profiles[index].id;
            let helpers: Vec<_> = self.profiles.iter().filter(|other| other.follows(id)).collect();
            let ends: Vec<&Recurrence> = helpers.iter().filter_map(|helper| helper.recurrence()).collect();
            let own =
                self.profiles[index].recurrence().filter(|_| self.profiles[index].role == Role::Condition);
            let start_is_open =
                |id: Id| unresolved::is_open(&self.unresolved, &Place::item(id, Field::Start));
            let length = match (own, ends.first()) {
                // A stand-in for a time says nothing about the day on which the window ends.
                (Some(own), Some(end))
                    if start_is_open(id) || helpers.iter().any(|helper| start_is_open(helper.id)) =>
                {
                    Some(own.window.start.until(end.window.start) as u16)
                }
                _ => own.filter(|_| ends.len() == helpers.len()).and_then(|own| implied_length(own, &ends)),
            };
            if let Some(recurrence) = self.profiles[index].recurrence_mut() {
                recurrence.window.length = length;
            }
            if length.is_some() {
                self.open_end_with_helpers(id);
            }
            let (ended, lone) = (self.profiles[index].name.clone(), length.is_none());
            for helper in self.profiles.iter_mut().filter(|other| lone && other.follows(id)) {
                helper.role = match std::mem::take(&mut helper.role) {
                    Role::Companion { stray_name, .. } => {
                        Role::Companion { ends: 0, stray_name: stray_name.or(Some(ended.clone())) }
                    }
                    _ => {
                        helper.name = resumption_name(&helper.name, &ended);
                        Role::Condition
                    }
                };
            }
        }
    }

    /// An end that was inferred from a stand-in is a stand-in too.
    fn open_end_with_helpers(&mut self, condition: Id) {
        let is_helpers_start = |place: &Place| {
            place.field == Field::Start
                && self.profile(place.item).is_some_and(|helper| helper.follows(condition))
        };
        if let Some(mut entry) = self.unresolved.iter().find(|entry| is_helpers_start(&entry.place)).cloned()
        {
            entry.place = Place::item(condition, Field::End);
            self.unresolved.push(entry);
        }
    }
}

pub(super) fn resumption_name(of: &str, after: &str) -> String {
    format!("{of} (after {after})")
}

/// The shortest window whose end falls on the helpers' days and time.
fn implied_length(own: &Recurrence, ends: &[&Recurrence]) -> Option<u16> {
    let time: TimeOfDay = ends.first()?.window.start;
    let same_clock =
        |end: &&Recurrence| Zone::find(&end.zone) == Zone::find(&own.zone) && end.window.start == time;
    let days: Days = ends.iter().flat_map(|end| end.window.days.iter()).collect();
    // Longer than a day is possible only for a window that does not run into its own next start.
    let longest = (1..=7).find(|gap| own.window.days.iter().any(|day| own.window.days.has(day + gap)))? * DAY;
    let lengths =
        (0..7).map(|more| own.window.start.until(time) + more * DAY).take_while(|length| *length <= longest);
    let fits = |length: &i64| {
        let end_days = own.window.days.later_by((own.window.start.minutes() + length) / DAY);
        days.iter().all(|day| end_days.has(day))
    };
    lengths.filter(fits).map(|length| length as u16).next().filter(|_| ends.iter().all(same_clock))
}

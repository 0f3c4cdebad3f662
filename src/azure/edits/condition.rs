//! Edits to conditions: their sizes, their schedules, and holding one size.

use super::{Edit, ScheduleKind, Value};
use crate::azure::copies::SetAside;
use crate::azure::{Action, Dates, Field, Profile, Recurrence, Schedule, Setting};
use crate::edit::floors::{Floors, WeeklyFloor};
use crate::edit::{Applied, Refusal};
use crate::finding::{Id, Place, unresolved};
use crate::time::{self, DAY, HOUR, Minute, Span, WEEK, Weekly, Zone};

impl Setting {
    pub(super) fn set_on_condition(&mut self, id: Id, value: Value, now: Minute) -> Result<(), Refusal> {
        let mut profile = self.profile(id).cloned().ok_or(Refusal::Gone)?;
        match value {
            Value::Holds(true) => self.with_copies(id, |setting| setting.hold(profile)),
            Value::Holds(false) => self.with_copies(id, |setting| setting.release(profile)),
            _ => {
                let filled = value.fields();
                match value {
                    Value::ScheduleKind(kind) => self.switch_schedule(&mut profile, kind, now),
                    other => profile.set(other, now)?,
                }
                self.with_copies(id, |setting| {
                    setting.resolve_with_helpers(id, filled);
                    setting.put(profile);
                });
            }
        }
        Ok(())
    }

    /// A kind of schedule that the condition had before comes back as it was.
    fn switch_schedule(&mut self, profile: &mut Profile, kind: ScheduleKind, now: Minute) {
        let is_of = |(id, schedule): &(Id, Schedule), kind| *id == profile.id && schedule.kind() == kind;
        let is_open = |entry: &unresolved::Unresolved| {
            entry.blocks() && entry.place.item == profile.id && entry.place.field.is_any(&Field::OF_SCHEDULE)
        };
        let former = &mut self.editing.former_schedules;
        let restored = former.iter().position(|entry| is_of(entry, kind)).map(|index| former.remove(index).1);
        former.retain(|entry| !is_of(entry, profile.schedule.kind()));
        if ![ScheduleKind::None, kind].contains(&profile.schedule.kind())
            && !self.unresolved.iter().any(is_open)
        {
            former.push((profile.id, profile.schedule.clone()));
        }
        profile.schedule =
            restored.unwrap_or_else(|| usual_schedule(kind, profile.zone_name().unwrap_or("UTC"), now));
    }

    fn put(&mut self, profile: Profile) {
        if let Some(old) = self.profile_mut(profile.id) {
            *old = profile;
        }
    }

    /// A condition's end is the start of its helpers, which are on its clock and follow its days.
    fn resolve_with_helpers(&mut self, condition: Id, filled: &[Field]) {
        unresolved::resolve(&mut self.unresolved, (condition, 0), filled);
        let in_helper = |field: &Field| match field {
            Field::End => Some(Field::Start),
            Field::Zone | Field::Days | Field::Schedule => Some(*field),
            _ => None,
        };
        let filled: Vec<Field> = filled.iter().filter_map(in_helper).collect();
        for helper in self.profiles.iter().filter(|profile| profile.follows(condition)) {
            unresolved::resolve(&mut self.unresolved, (helper.id, 0), &filled);
        }
    }

    fn hold(&mut self, profile: Profile) {
        let id = profile.id;
        let unresolved = self.unresolved.extract_if(.., |entry| entry.is_in_scaling_of(id)).collect();
        let mut held = profile.clone();
        held.scale_like(&Profile::new(id, "", [profile.default; 3]));
        if self.set_aside(id).is_none() {
            self.editing.set_aside.push(SetAside { profile, unresolved });
        }
        self.put(held);
    }

    fn release(&mut self, mut profile: Profile) {
        let id = profile.id;
        let kept = self.editing.set_aside.extract_if(.., |kept| kept.profile.id == id).next();
        match kept {
            Some(kept) => {
                profile.scale_like(&kept.profile);
                self.unresolved.retain(|entry| !entry.is_in_scaling_of(id));
                self.unresolved.extend(kept.unresolved);
            }
            None if profile.is_fixed() => {
                profile.maximum = self.target.sizes().at_least(profile.minimum.saturating_mul(4).max(4));
            }
            None => {}
        }
        self.put(profile);
    }

    pub(super) fn duplicate_condition(&mut self, id: Id) -> Result<Applied, Refusal> {
        let original = self.profile(id).cloned().ok_or(Refusal::Gone)?;
        let copy = if original.is_companion() || original.schedule == Schedule::None {
            let zone = self.profiles.iter().find_map(Profile::zone_name).unwrap_or("UTC");
            self.add_condition(&original.name, &original, Schedule::weekly(Weekly::office_hours(), zone))
        } else {
            let copy = self.add_condition(&original.name, &original, original.schedule.clone());
            self.inherit_open((copy, 0), (id, 0), |place| place.field.is_any(&Field::OF_SCHEDULE));
            copy
        };
        Ok(Applied::focusing(Place::item(copy, Field::Name)))
    }

    /// `None` if other conditions are in force then, or Azure's 20 profiles leave no room.
    pub fn keeping(&self, floors: &Floors, run: Span) -> Option<Vec<Edit>> {
        let (default, zone) = (self.default_condition()?, &floors.zone);
        let mut edits = Vec::new();
        for WeeklyFloor { size, window } in floors.weekly.iter().copied() {
            self.has_room_for(window, zone, run).then_some(())?;
            let name = format!("Peak from {}", window.start);
            edits.push(Edit::AddWindow { name, window, zone: zone.name().to_owned(), floor: Some(size) });
        }
        for event in &floors.dated {
            let (start, end) = (time::digits_of(event.wall.start), time::digits_of(event.wall.end));
            let dates = Dates {
                zone: Zone::windows_id(zone.name()).unwrap_or(zone.name()).to_owned(),
                start,
                end,
                written_offset: None,
            };
            let is_free = self
                .profiles
                .iter()
                .filter_map(Profile::dates)
                .all(|other| other.span().overlap(dates.span()).is_none());
            // It outranks the weekly floors, so it must not hold less than those that it covers.
            let is_covered = |floor: &&WeeklyFloor| {
                floor
                    .window
                    .occurrences(zone, dates.span())
                    .iter()
                    .any(|(span, _)| span.overlap(dates.span()).is_some())
            };
            let minimum = floors
                .weekly
                .iter()
                .filter(is_covered)
                .map(|floor| floor.size)
                .fold(event.size.max(default.minimum), i64::max);
            let name = format!("Event on {}", time::digits_of(event.wall.start + HOUR).format("%-d %b %Y"));
            let maximum = if default.rules.is_empty() {
                minimum
            } else {
                event.maximum.max(default.maximum).max(minimum)
            };
            edits.push(is_free.then_some(Edit::AddDates { name, dates, minimum, maximum })?);
        }
        (self.profiles.len() + edits.len() + floors.weekly.len() < 20).then_some(edits)
    }

    /// A condition without rules never grows, so there the size itself is raised.
    pub fn raising_maximum(&self, condition: Id, size: i64) -> Option<Edit> {
        let profile = self.profile(condition)?;
        Some(profile.setting(if profile.rules.is_empty() {
            Value::Floor(size)
        } else {
            Value::Maximum(size)
        }))
    }

    pub(super) fn take_rules(&mut self, heir: Id, donor: Id) -> Result<(), Refusal> {
        let donor = self.profile(donor).cloned().ok_or(Refusal::Gone)?;
        let has_rules = !self.profile(heir).ok_or(Refusal::Gone)?.rules.is_empty();
        self.with_copies(heir, |setting| {
            for rule in donor.rules.iter().filter(|_| !has_rules) {
                setting.push_rule(heir, rule.clone(), Some((donor.id, rule.id)));
            }
            if let Some(profile) = setting.profile_mut(heir) {
                profile.maximum = profile.maximum.max(donor.maximum);
                if !has_rules {
                    profile.set_floor(profile.minimum);
                }
            }
        });
        Ok(())
    }
}

impl Profile {
    /// The edit that sets one of its own fields.
    pub fn setting(&self, value: Value) -> Edit {
        Edit::Set((self.id, 0), value)
    }

    /// The edits that give it these minimum, maximum and default sizes.
    pub fn resizing(&self, [minimum, maximum, default]: [i64; 3]) -> Vec<Edit> {
        let values = [
            (self.minimum != minimum).then_some(Value::Minimum(minimum)),
            (self.maximum != maximum).then_some(Value::Maximum(maximum)),
            (self.default != default).then_some(Value::DefaultSize(default)),
        ];
        values.into_iter().flatten().map(|value| self.setting(value)).collect()
    }

    /// The edits that move the nearer bound to a rung of the ladder, on which distance is a ratio.
    pub fn reaching(&self, rung: i64) -> Vec<Edit> {
        let is_nearer_minimum = rung <= self.minimum
            || (rung < self.maximum && rung * rung <= self.minimum.saturating_mul(self.maximum));
        let (minimum, maximum) =
            if is_nearer_minimum { (rung, self.maximum.max(rung)) } else { (self.minimum.min(rung), rung) };
        self.resizing([minimum, maximum, self.default.clamp(minimum, maximum)])
    }

    pub fn holds_a_size(&self) -> bool {
        self.is_fixed() && self.default == self.minimum && self.rules.is_empty()
    }

    pub(super) fn values(&self) -> Vec<Value> {
        let mut values = vec![
            Value::Name(self.name.clone()),
            Value::Minimum(self.minimum),
            Value::Maximum(self.maximum),
            Value::DefaultSize(self.default),
        ];
        match &self.schedule {
            Schedule::None => {}
            Schedule::Weekly(Recurrence { zone, window, .. }) => values.extend([
                Value::Zone(zone.clone()),
                Value::Days(window.days),
                Value::StartTime(window.start),
                Value::EndTime(window.end().map(|(end, _)| end)),
            ]),
            Schedule::Dates(Dates { zone, start, end, .. }) => {
                values.extend([Value::Zone(zone.clone()), Value::StartDate(*start), Value::EndDate(*end)]);
            }
        }
        values
    }

    pub(super) fn set(&mut self, value: Value, now: Minute) -> Result<(), Refusal> {
        match value {
            Value::Name(name) => self.name = name,
            Value::Size(size) => (self.minimum, self.maximum, self.default) = (size, size, size),
            Value::Floor(size) => self.set_floor(size),
            Value::Minimum(size) => self.minimum = size,
            Value::Maximum(size) => self.maximum = size,
            Value::DefaultSize(size) => self.default = size,
            Value::Role(role) => self.role = role,
            Value::ScheduleKind(kind) => {
                self.schedule = usual_schedule(kind, self.zone_name().unwrap_or("UTC"), now)
            }
            other => self.schedule.set(other)?,
        }
        Ok(())
    }

    /// Moves the default and the maximum out of its way, and shrinks steps that no longer fit.
    fn set_floor(&mut self, minimum: i64) {
        self.minimum = minimum;
        self.default = self.default.max(minimum);
        self.maximum = self.maximum.max(minimum);
        let room = (self.maximum - minimum).max(1);
        for rule in self.rules.iter_mut().filter(|rule| rule.action == Action::ChangeCount) {
            rule.value = rule.value.min(room);
        }
    }
}

/// Office hours, or the whole of next Monday.
fn usual_schedule(kind: ScheduleKind, zone: &str, now: Minute) -> Schedule {
    let monday = time::week_start(now) + WEEK;
    match kind {
        ScheduleKind::None => Schedule::None,
        ScheduleKind::Weekly => Schedule::weekly(Weekly::office_hours(), zone),
        ScheduleKind::Dates => Schedule::Dates(Dates {
            zone: zone.to_owned(),
            start: time::digits_of(monday),
            end: time::digits_of(monday + DAY),
            written_offset: None,
        }),
    }
}

impl Schedule {
    fn set(&mut self, value: Value) -> Result<(), Refusal> {
        match (self, value) {
            (Self::Weekly(Recurrence { zone, .. }) | Self::Dates(Dates { zone, .. }), Value::Zone(name)) => {
                *zone = Zone::windows_id(&name).map_or(name, str::to_owned);
            }
            (Self::Weekly(recurrence), Value::Days(days)) => recurrence.window.days = days,
            (Self::Weekly(recurrence), Value::EndTime(end)) => {
                recurrence.window = recurrence.window.with_end(end)
            }
            (Self::Weekly(recurrence), Value::StartTime(start)) => {
                (recurrence.window, recurrence.listed) = (recurrence.window.with_start(start), None);
            }
            (Self::Weekly(recurrence), Value::Weekly(window)) => {
                (recurrence.window, recurrence.listed) = (window, None)
            }
            (Self::Dates(dates), Value::StartDate(start)) => {
                (dates.start, dates.written_offset) = (start, None)
            }
            (Self::Dates(dates), Value::EndDate(end)) => dates.end = end,
            _ => return Err(Refusal::Inapplicable),
        }
        Ok(())
    }
}

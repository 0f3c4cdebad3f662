//! Brings an edited setting up to date with its template's parameters.
//!
//! The template is read with the old values and with the new. A field that differs between the two readings comes
//! from a parameter. It takes the new value, in every copy too, unless the user has given it one of their own.

use super::Value;
use crate::azure::copies::Editing;
use crate::azure::{Field, Profile, Setting};
use crate::edit::{Applied, Refusal};
use crate::finding::unresolved::{self, Unresolved};
use crate::finding::{Ids, Place, TOP};
use crate::time::Minute;
use crate::words;

struct Rereading<'a> {
    before: &'a Setting,
    after: &'a Setting,
    editing: Editing,
    now: Minute,
    /// How many fields would have changed, had the user not set them.
    kept: usize,
    applied: Applied,
}

impl Setting {
    pub(super) fn follow_parameters(
        &mut self,
        before: &Self,
        after: &Self,
        now: Minute,
    ) -> Result<Applied, Refusal> {
        let editing = self.editing.clone();
        let mut readings = Rereading { before, after, editing, now, kept: 0, applied: Applied::default() };
        readings.follow_own(self);
        if before.profiles.len() == after.profiles.len() {
            readings.follow_profiles(self)?;
        } else {
            readings.replace_profiles(self)?;
        }
        if readings.kept > 0 {
            let fields = words::count(readings.kept, "field");
            readings.applied.remarks.push(format!(
                "The parameters would change {fields} that you set. Each keeps the value that you gave it."
            ));
        }
        Ok(readings.applied)
    }
}

impl Rereading<'_> {
    fn follow_own(&mut self, own: &mut Setting) {
        let (before, after) = (self.before, self.after);
        macro_rules! follow {
            ($($($field:ident).+),+) => {$(
                if own.$($field).+ == before.$($field).+ {
                    own.$($field).+ = Clone::clone(&after.$($field).+);
                } else if before.$($field).+ != after.$($field).+ && own.$($field).+ != after.$($field).+ {
                    self.kept += 1;
                }
            )+};
        }
        follow!(
            name,
            location,
            tags,
            enabled,
            emails,
            email_administrator,
            email_co_administrators,
            webhooks
        );
        follow!(predictive, target.kind, target.id, target.location, target.partitions, target.declared);
        follow!(target.capacity, target.queue, target.assumed, target.omitted, target.sku, target.rival);
        follow!(target.system);
        self.follow_entries(&mut own.unresolved, TOP, TOP, &[]);
    }

    fn replace_profiles(&mut self, own: &mut Setting) -> Result<(), Refusal> {
        if own.profiles != self.before.profiles {
            return Err(Refusal::ConditionsEdited);
        }
        self.applied.replaced = own.profiles.iter().map(|profile| profile.id).collect();
        own.profiles.clone_from(&self.after.profiles);
        own.unresolved.retain(|entry| entry.place.item == 0);
        own.unresolved.extend(self.after.unresolved.iter().filter(|entry| entry.place.item != 0).cloned());
        Ok(())
    }

    fn follow_profiles(&mut self, own: &mut Setting) -> Result<(), Refusal> {
        let schedules = |setting: &Setting| -> Vec<_> {
            setting.profiles.iter().map(|profile| (profile.id, profile.schedule.clone())).collect()
        };
        let old_schedules = schedules(own);
        let holding: Vec<_> = own
            .profiles
            .iter()
            .filter(|profile| own.set_aside(own.shown_as(profile).id).is_some())
            .map(|profile| profile.id)
            .collect();
        let copies: Vec<_> = own
            .profiles
            .iter()
            .filter(|profile| own.shown_as(profile).id != profile.id)
            .map(|profile| profile.id)
            .collect();
        for profile in &mut own.profiles {
            let kept = self.kept;
            self.follow_profile(profile, &mut own.unresolved, holding.contains(&profile.id))?;
            if copies.contains(&profile.id) {
                self.kept = kept;
            }
        }
        for kept in &mut own.editing.set_aside {
            self.follow_profile(&mut kept.profile, &mut kept.unresolved, false)?;
            kept.unresolved.retain(|entry| entry.is_in_scaling_of(kept.profile.id));
        }
        if old_schedules != schedules(self.before) && old_schedules != schedules(own) {
            own.rebuild_helpers();
        }
        Ok(())
    }

    fn follow_profile(
        &mut self,
        own: &mut Profile,
        entries: &mut Vec<Unresolved>,
        is_held: bool,
    ) -> Result<(), Refusal> {
        let ids = (own.id, 0);
        let origin = self.editing.origin_of(ids);
        if let Some((before, after)) = self.before.profile(origin.0).zip(self.after.profile(origin.0)) {
            let has_same_schedule = own.schedule == before.schedule;
            let (values, mut edited) =
                self.following(entries, ids, [own.values(), before.values(), after.values()]);
            for value in values {
                if is_held && Field::SIZES.contains(&value.fields()[0]) {
                    edited.extend(value.fields());
                } else {
                    own.set(value, self.now)?;
                }
            }
            if has_same_schedule && !edited.iter().any(|field| Field::OF_SCHEDULE.contains(field)) {
                own.schedule = after.schedule.clone();
            }
            if ids == origin && own.role == before.role {
                own.role = after.role.clone();
            }
            let rules_are_open = unresolved::is_open(entries, &own.place(Field::Rules));
            self.follow_entries(entries, ids, origin, &edited);
            if before.rules.len() != after.rules.len() && !is_held {
                let rules_were_open =
                    unresolved::is_open(&self.before.unresolved, &before.place(Field::Rules));
                if own.rules != before.rules || rules_were_open != rules_are_open {
                    return Err(Refusal::RulesEdited { condition: own.name.clone() });
                }
                self.replace_rules(own, after, entries);
                return Ok(());
            }
        }
        for rule in &mut own.rules {
            let ids = (own.id, rule.id);
            let origin = self.origin_of_rule(ids);
            let (Ok(before), Ok(after)) = (self.before.rule(origin), self.after.rule(origin)) else {
                continue;
            };
            let (values, edited) =
                self.following(entries, ids, [rule.values(), before.values(), after.values()]);
            values.into_iter().try_for_each(|value| rule.set(value))?;
            self.follow_entries(entries, ids, origin, &edited);
        }
        Ok(())
    }

    /// A rule that a parameter brought into a copied profile has the id that it has in the profile's origin.
    fn origin_of_rule(&self, ids: Ids) -> Ids {
        match self.editing.origin_of(ids) {
            origin if origin == ids => (self.editing.origin_of((ids.0, 0)).0, ids.1),
            origin => origin,
        }
    }

    fn replace_rules(&mut self, own: &mut Profile, after: &Profile, entries: &mut Vec<Unresolved>) {
        own.rules.clone_from(&after.rules);
        entries.retain(|entry| entry.place.item != own.id || entry.place.part == 0);
        let of_rules = self
            .after
            .unresolved
            .iter()
            .filter(|entry| entry.place.item == after.id && entry.place.part != 0);
        entries.extend(of_rules.map(|entry| entry.moved_to((own.id, entry.place.part))));
        self.applied.replaced.push(own.id);
    }

    /// The new values for an item or part, and the fields that the user has set.
    fn following(
        &mut self,
        entries: &[Unresolved],
        ids: Ids,
        [own, before, after]: [Vec<Value>; 3],
    ) -> (Vec<Value>, Vec<Field>) {
        let origin = if ids.1 == 0 { self.editing.origin_of(ids) } else { self.origin_of_rule(ids) };
        let (mut values, mut edited) = (Vec::new(), Vec::new());
        for value in own {
            let field = value.fields()[0];
            let same_kind = |other: &&Value| std::mem::discriminant(*other) == std::mem::discriminant(&value);
            let Some((old, new)) = before.iter().find(same_kind).zip(after.iter().find(same_kind)) else {
                continue;
            };
            let was_open = unresolved::is_open(&self.before.unresolved, &Place::new(origin, field));
            let is_open = unresolved::is_open(&self.after.unresolved, &Place::new(origin, field));
            let is_changed = old != new || was_open != is_open;
            if unresolved::is_open(entries, &Place::new(ids, field)) || (value == *old && !was_open) {
                values.extend(is_changed.then(|| new.clone()));
            } else {
                edited.push(field);
                self.kept += usize::from(is_changed && !is_open && value != *new);
            }
        }
        (values, edited)
    }

    /// Takes the new reading's entries, less those that the user has settled.
    fn follow_entries(&self, entries: &mut Vec<Unresolved>, ids: Ids, origin: Ids, edited: &[Field]) {
        let old: Vec<Unresolved> = entries.extract_if(.., |entry| entry.place.ids() == ids).collect();
        for entry in self.after.unresolved.iter().filter(|entry| entry.place.ids() == origin) {
            let is_about_the_same = |other: &Unresolved| {
                other.place.field == entry.place.field && (entry.blocks() || other.cause == entry.cause)
            };
            let was_read = self
                .before
                .unresolved
                .iter()
                .any(|other| other.place.ids() == origin && is_about_the_same(other));
            let is_settled =
                entry.place.field.is_any(edited) || (was_read && !old.iter().any(is_about_the_same));
            if !is_settled {
                entries.push(entry.moved_to(ids));
            }
        }
    }
}

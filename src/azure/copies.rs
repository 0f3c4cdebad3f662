//! What a copy takes along: which of its fields hold stand-ins, and which part of the opened file it stems from.

use serde::{Deserialize, Serialize};

use super::{Field, Profile, Rule, Setting};
use crate::finding::unresolved::Unresolved;
use crate::finding::{Id, Ids, Place};

/// What editing remembers. None of it is deployed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Editing {
    /// The highest id that was ever in use.
    pub last_id: Id,
    /// Each copy with the profile or rule that it stems from, so that a parameter reaches both.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<(Ids, Ids)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<SetAside>,
    /// The conditions that have the default's rules, and follow each edit of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sharing: Vec<Id>,
    /// The schedules of other kinds that each condition has had.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former_schedules: Vec<(Id, super::Schedule)>,
    /// The amount that each rule had under its other actions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former_amounts: Vec<(Ids, super::Action, i64)>,
    /// The size that was last set by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub former_size: Option<i64>,
}

/// A condition as it was before it came to hold one size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetAside {
    pub profile: Profile,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved: Vec<Unresolved>,
}

impl Editing {
    pub fn is_unused(&self) -> bool {
        *self == Self::default()
    }

    pub fn origin_of(&self, ids: Ids) -> Ids {
        self.copies.iter().find(|(copy, _)| *copy == ids).map_or(ids, |(_, origin)| *origin)
    }
}

impl Unresolved {
    /// Whether it is a stand-in among the sizes or rules of this profile.
    pub(super) fn is_in_scaling_of(&self, profile: Id) -> bool {
        let Place { item, part, field } = &self.place;
        self.blocks()
            && *item == profile
            && (*part != 0 || field.is_any(&Field::SIZES) || *field == Field::Rules)
    }
}

impl Setting {
    /// Profiles and rules take new ids from one sequence.
    pub(super) fn next_id(&self) -> Id {
        self.ids().map(|(item, part)| item.max(part)).fold(self.editing.last_id, Id::max) + 1
    }

    /// Those of every profile and rule that is deployed.
    pub fn ids(&self) -> impl Iterator<Item = Ids> {
        self.profiles.iter().flat_map(Profile::ids)
    }

    /// Rules that are set aside count, since they can come back.
    pub fn has(&self, ids: Ids) -> bool {
        let set_aside = self.editing.set_aside.iter().flat_map(|kept| kept.profile.ids());
        ids.0 == 0 || self.ids().chain(set_aside).any(|other| other == ids)
    }

    pub fn set_aside(&self, condition: Id) -> Option<&Profile> {
        self.editing.set_aside.iter().map(|kept| &kept.profile).find(|profile| profile.id == condition)
    }

    /// Whether the two scale alike, and will still do so once their stand-ins are filled.
    pub(super) fn is_copy(&self, one: &Profile, other: &Profile) -> bool {
        let open = |profile: Id| {
            let entries = self.unresolved.iter().filter(move |entry| entry.is_in_scaling_of(profile));
            entries.map(|entry| (entry.place.part, &entry.place.field, &entry.cause))
        };
        one.scales_like(other) && open(one.id).eq(open(other.id))
    }

    /// Gives `copy` the sizes and rules of `original`, with their stand-ins.
    pub(super) fn scale_like(&mut self, copy: Id, original: &Profile) {
        let Some(profile) = self.profile_mut(copy).filter(|_| copy != original.id) else { return };
        let new_rules: Vec<Id> =
            original.rules.iter().map(|rule| rule.id).filter(|id| profile.rule(*id).is_none()).collect();
        profile.scale_like(original);
        for rule in new_rules {
            self.note_origin((copy, rule), (original.id, rule));
        }
        self.unresolved.retain(|entry| !entry.is_in_scaling_of(copy));
        let open = self.unresolved.iter().filter(|entry| entry.is_in_scaling_of(original.id));
        let inherited: Vec<_> = open.map(|entry| entry.moved_to((copy, entry.place.part))).collect();
        self.unresolved.extend(inherited);
    }

    /// Inserts a profile that scales like `original`, under a new id.
    pub(super) fn insert_copy(
        &mut self,
        index: usize,
        original: &Profile,
        made: impl FnOnce(&mut Profile),
    ) -> Id {
        let id = self.next_id();
        let mut copy = Profile { id, rules: Vec::new(), ..original.clone() };
        made(&mut copy);
        self.profiles.insert(index, copy);
        self.note_origin((id, 0), (original.id, 0));
        self.scale_like(id, original);
        id
    }

    /// Adds `rule` to a profile under a new id. `original` is the rule that it copies, if any.
    pub(super) fn push_rule(&mut self, profile: Id, rule: Rule, original: Option<Ids>) -> Ids {
        let ids = (profile, self.next_id());
        if let Some(profile) = self.profile_mut(profile) {
            profile.rules.push(Rule { id: ids.1, ..rule });
        }
        if let Some(original) = original {
            self.note_origin(ids, original);
            self.inherit_open(ids, original, |_| true);
        }
        ids
    }

    pub(super) fn inherit_open(&mut self, copy: Ids, original: Ids, wanted: impl Fn(&Place) -> bool) {
        let open = self.unresolved.iter().filter(|entry| entry.blocks() && entry.place.ids() == original);
        let inherited: Vec<_> =
            open.filter(|entry| wanted(&entry.place)).map(|entry| entry.moved_to(copy)).collect();
        self.unresolved.extend(inherited);
    }

    fn note_origin(&mut self, copy: Ids, original: Ids) {
        let origin = self.editing.origin_of(original);
        self.editing.copies.retain(|(other, _)| *other != copy);
        self.editing.copies.push((copy, origin));
    }

    /// Forgets what was known about profiles, rules and schedules that are gone.
    pub fn forget_the_gone(&mut self) {
        let profiles = &self.profiles;
        let holds_a_size =
            |id: Id| profiles.iter().any(|profile| profile.id == id && profile.rules.is_empty());
        self.editing.set_aside.retain(|kept| holds_a_size(kept.profile.id));
        self.editing.former_schedules.retain(|(id, _)| profiles.iter().any(|profile| profile.id == *id));
        self.editing.former_amounts.retain(|((item, part), ..)| {
            profiles.iter().any(|profile| profile.id == *item && profile.rule(*part).is_some())
        });
        self.forget_lapsed_sharing();
        let mut copies = std::mem::take(&mut self.editing.copies);
        copies.retain(|(copy, _)| self.has(*copy));
        self.editing.copies = copies;
        let mut unresolved = std::mem::take(&mut self.unresolved);
        unresolved.retain(|entry| self.shows(&entry.place));
        self.unresolved = unresolved;
    }

    fn shows(&self, Place { item, part, field }: &Place) -> bool {
        let Some(profile) = self.profile(*item) else {
            return *item == 0 && (*field != Field::Profiles || self.profiles.is_empty());
        };
        if *part != 0 {
            return profile.rule(*part).is_some();
        }
        profile.zone_name().is_some() || !field.is_any(&[Field::Zone, Field::Days, Field::Start, Field::End])
    }
}

//! The one way to change a policy. Controls, fixes, parameters and the tuner all go through it.

use serde::{Deserialize, Serialize};

use super::{Design, Policy};
use crate::edit::{Applied, Refusal};
use crate::finding::Place;
use crate::time::Minute;
use crate::{alibaba, azure};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Azure(azure::Edit),
    Alibaba(alibaba::Edit),
}

impl From<azure::Edit> for Edit {
    fn from(edit: azure::Edit) -> Self {
        Self::Azure(edit)
    }
}

impl From<alibaba::Edit> for Edit {
    fn from(edit: alibaba::Edit) -> Self {
        Self::Alibaba(edit)
    }
}

impl Design {
    /// Makes all of the edits, or none. Locks, dismissals, the load's series and default assumptions follow.
    pub fn apply(
        &mut self,
        edits: impl IntoIterator<Item = impl Into<Edit>>,
        now: Minute,
    ) -> Result<Applied, Refusal> {
        let (edited, applied) = self.with_edits(edits.into_iter().map(Into::into).collect(), now)?;
        *self = edited;
        Ok(applied)
    }

    /// What [`Self::apply`] would make of it.
    pub fn edited(&self, edits: &[Edit], now: Minute) -> Result<Self, Refusal> {
        Ok(self.with_edits(edits.to_vec(), now)?.0)
    }

    fn with_edits(&self, edits: Vec<Edit>, now: Minute) -> Result<(Self, Applied), Refusal> {
        let mut design = self.clone();
        let mut all = Applied::default();
        for edit in edits {
            let applied = design.policy.apply(edit, now)?;
            if let Some(removed) = applied.removed_part {
                design.keep_marks(|place| place.outlives(removed));
            }
            design.keep_marks(|place| !applied.replaced.contains(&place.item));
            all.focus = all.focus.or(applied.focus);
            all.remarks.extend(applied.remarks);
        }
        design
            .assumptions
            .follow_defaults(self.policy.default_assumptions(), design.policy.default_assumptions());
        design.settle();
        Ok((design, all))
    }

    /// Follows a change of values. `before` and `after` are the policy as its files give it with the old and the new.
    pub fn follow(&mut self, before: &Policy, after: &Policy, now: Minute) -> Result<Applied, Refusal> {
        let edit: Edit = match (before.clone(), after.clone()) {
            (Policy::Azure(before), Policy::Azure(after)) => {
                azure::Edit::FollowParameters { before: before.into(), after: after.into() }.into()
            }
            (Policy::Alibaba(before), Policy::Alibaba(after)) => {
                alibaba::Edit::FollowParameters { before: before.into(), after: after.into() }.into()
            }
            (Policy::Azure(_), Policy::Alibaba(_)) | (Policy::Alibaba(_), Policy::Azure(_)) => {
                return Err(Refusal::Inapplicable);
            }
        };
        let sample_load = |design: &Self| Self::new("", design.policy.clone(), now).load;
        let has_sample_load = self.load == sample_load(self);
        let applied = self.apply([edit], now)?;
        // A sample load that was sized to stand-ins is sized again, unless the user has shaped it.
        if has_sample_load {
            self.load = sample_load(self);
        }
        if self.name == before.name() {
            self.name = after.name();
        }
        Ok(applied)
    }

    fn keep_marks(&mut self, mut keep: impl FnMut(&mut Place) -> bool) {
        self.locks.retain_mut(&mut keep);
        self.dismissed.retain_mut(|dismissal| keep(&mut dismissal.place));
    }

    /// Brings what follows from the policy up to date.
    pub fn settle(&mut self) {
        let policy = &self.policy;
        self.locks.retain(|place| policy.has(place.ids()));
        self.dismissed.retain(|dismissal| policy.has(dismissal.place.ids()));
        // A size that was typed for one ladder moves to the next rung of another.
        for size in self.load.initial.iter_mut().chain(&mut self.compared_size) {
            *size = policy.sizes().at_least(*size);
        }
        let memory = self.unit_memory();
        self.load.fit(&self.policy.watched(), memory);
    }

    /// The locked fields, each by its owner and name, that have another value in `other`.
    pub fn locks_broken_by(&self, other: &Self) -> Vec<String> {
        if self.locks.is_empty() {
            return Vec::new();
        }
        let theirs = other.policy.knobs();
        let locked = self.policy.knobs().into_iter().filter(|knob| self.locks.contains(&knob.place));
        let broken = locked
            .filter(|own| !theirs.iter().any(|knob| knob.place == own.place && knob.value() == own.value()));
        broken.map(|knob| format!("{}: {}", knob.owner, knob.name)).collect()
    }
}

//! Conditions that have the default's rules and differ only in their bounds. Azure knows nothing of that, so each holds
//! a copy, which is renewed after every edit.

use super::{Action, Edit, Profile, Rule, Setting};
use crate::edit::Refusal;
use crate::finding::Id;

impl Setting {
    pub fn shares_rules(&self, condition: Id) -> bool {
        self.editing.sharing.contains(&condition)
    }

    /// Stand-ins belong to one place in the files, and cannot be shared.
    pub fn can_share_rules(&self, condition: Id) -> bool {
        let is_further = self.profile(condition).is_some_and(|own| !self.is_default(own) && !own.is_helper());
        is_further
            && self.default_condition().is_some()
            && self.unresolved.iter().all(|entry| !entry.blocks())
    }

    pub(super) fn set_sharing(&mut self, condition: Id, shares: bool) -> Result<(), Refusal> {
        if shares && !self.can_share_rules(condition) {
            return Err(Refusal::Unresolved);
        }
        self.editing.sharing.retain(|other| *other != condition);
        self.editing.sharing.extend(shares.then_some(condition));
        Ok(())
    }

    /// Azure refuses a step that is larger than the range, and the bounds would cut it short anyway.
    fn shared_rules(&self, profile: &Profile) -> Vec<Rule> {
        let room = profile.maximum - profile.minimum;
        let fitted = |rule: &Rule| Rule {
            value: if rule.action == Action::ChangeCount { rule.value.min(room) } else { rule.value },
            ..rule.clone()
        };
        let rules = self.default_condition().filter(|_| room > 0).map(|default| &default.rules);
        rules.into_iter().flatten().map(fitted).collect()
    }

    pub(super) fn spread_shared_rules(&mut self) {
        for id in self.editing.sharing.clone() {
            let Some(profile) = self.profile(id).filter(|_| self.can_share_rules(id)) else { continue };
            let rules = self.shared_rules(profile);
            if rules != profile.rules {
                self.edit(id, |profile| profile.rules = rules);
            }
        }
    }

    /// A program may have given such a condition other rules in the design file, and those must stay.
    pub(super) fn forget_lapsed_sharing(&mut self) {
        let mut sharing = std::mem::take(&mut self.editing.sharing);
        let is_current = |profile: &Profile| profile.rules == self.shared_rules(profile);
        sharing.retain(|id| self.can_share_rules(*id) && self.profile(*id).is_some_and(is_current));
        self.editing.sharing = sharing;
    }

    /// An edit of a shared rule is one of the default's.
    pub(super) fn redirected(&self, mut edit: Edit) -> Edit {
        let condition = match &mut edit {
            Edit::Set((condition, 1..), _)
            | Edit::Duplicate((condition, 1..))
            | Edit::Remove((condition, 1..)) => condition,
            Edit::AddRule { condition, .. } => condition,
            _ => return edit,
        };
        if let Some(default) = self.default_condition().filter(|_| self.shares_rules(*condition)) {
            *condition = default.id;
        }
        edit
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::azure::Value;
    use crate::design::examples::Example;
    use crate::time::Weekly;

    #[test]
    fn a_threshold_is_typed_once_and_a_step_fits_each_range() {
        let mut setting = Example::ScaleSet.design(0).policy().azure().unwrap().clone();
        let add = Edit::AddWindow {
            name: "Peak".into(),
            window: Weekly::office_hours(),
            zone: "UTC".into(),
            floor: Some(9),
        };
        setting.apply(add, 0).unwrap();
        let peak = setting.conditions()[1].id;
        let first_rules = |setting: &Setting| {
            Vec::from_iter(
                setting.conditions().iter().map(|own| (own.rules[0].threshold, own.rules[0].value)),
            )
        };
        setting.apply(Edit::Set((peak, 1), Value::Threshold(65.0)), 0).unwrap();
        // The default goes from 2 to 10 by 2, and the peak has room for only 1.
        assert_eq!(first_rules(&setting), [(65.0, 2), (65.0, 1)]);
        setting.apply(Edit::ShareRules { condition: peak, shares: false }, 0).unwrap();
        setting.apply(Edit::Set((peak, 1), Value::Threshold(50.0)), 0).unwrap();
        assert_eq!(first_rules(&setting), [(65.0, 2), (50.0, 1)]);
    }
}

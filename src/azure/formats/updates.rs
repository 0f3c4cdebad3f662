//! What a deployment does with an edit of a setting. Every tool sends the whole setting, so what is left out goes back
//! to its default, and only the fields that identify it need more than that.

use crate::azure::{Setting, symbolic};
use crate::message::Effect;
use crate::words::quoted;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Terraform,
    /// ARM or Bicep, deployed incrementally.
    Template,
}

pub fn effects(old: &Setting, new: &Setting, tool: Tool) -> Vec<Effect> {
    let name = symbolic::readable(&old.name);
    let has_other_target = old.target.id != new.target.id;
    let is_another = old.name != new.name || old.location != new.location;
    let own = match tool {
        Tool::Terraform if is_another || has_other_target => Effect::ProviderReplaces(vec![quoted(&name)]),
        // A name that is not known has not been deployed under that name.
        Tool::Template if is_another && !has_other_target && !symbolic::is_symbolic(&old.name) => {
            Effect::LeavesOldSetting(name)
        }
        _ => Effect::Updates(vec![quoted(&name)]),
    };
    // Autoscale may have grown the resource before it was switched off.
    let put_back =
        new.size_put_back().or(old.size_put_back().filter(|_| !new.is_on() && new.manual.is_none()));
    vec![own, put_back.map_or(Effect::KeepsSize, Effect::ResetsSize)]
}

impl Setting {
    /// The size that each deployment of its own files gives the resource again, while autoscale would have it larger.
    pub fn size_put_back(&self) -> Option<i64> {
        let can_grow = |size: &i64| self.profiles.iter().any(|profile| profile.maximum > *size);
        // A namespace that is declared without a size gets the smallest.
        let smallest = self.target.sizes().rungs().map(|rungs| rungs[0]);
        self.target
            .capacity
            .or(smallest)
            .filter(|size| self.target.declared && !self.target.keeps_size && self.is_on() && can_grow(size))
    }
}

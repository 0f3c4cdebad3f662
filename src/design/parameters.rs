//! Giving values to the parameters of an opened template.

use super::{Design, Document, Edit, Policy};
use crate::azure::formats::arm::{self, Source};
use crate::edit::Refusal;
use crate::source::{File, json};
use crate::time::Minute;
use crate::{alibaba, azure};
use crate::{limits, words};

impl Document {
    /// Changes the template's parameters. The fields that come from them follow, and nothing else changes.
    /// Returns what the user should be told.
    pub fn change_parameters(
        &mut self,
        change: impl FnOnce(&mut Source) -> Result<(), String>,
        now: Minute,
    ) -> Result<Vec<String>, String> {
        let mut source = self.source.clone().ok_or("Parameters apply only to an opened ARM template.")?;
        let before = Policy::Azure(source.read()?.setting);
        change(&mut source)?;
        let remarks = self.follow(&before, &Policy::Azure(source.read()?.setting), now)?;
        self.source = Some(source);
        Ok(remarks)
    }

    /// `before` and `after` are the policy as its files give it with the old values and with the new.
    pub(super) fn follow(
        &mut self,
        before: &Policy,
        after: &Policy,
        now: Minute,
    ) -> Result<Vec<String>, String> {
        let edit: Edit = match (before.clone(), after.clone()) {
            (Policy::Azure(before), Policy::Azure(after)) => {
                azure::Edit::FollowParameters { before: before.into(), after: after.into() }.into()
            }
            (Policy::Alibaba(before), Policy::Alibaba(after)) => {
                alibaba::Edit::FollowParameters { before: before.into(), after: after.into() }.into()
            }
            (Policy::Azure(_), Policy::Alibaba(_)) | (Policy::Alibaba(_), Policy::Azure(_)) => {
                return Err(Refusal::Inapplicable.into());
            }
        };
        let sample_load = |design: &Design| Design::new("", design.policy.clone(), now).load;
        let has_sample_load = self.design.load == sample_load(&self.design);
        let applied = self.design.apply([edit], now)?;
        // A sample load that was sized to stand-ins is sized again, unless the user has shaped it.
        if has_sample_load {
            self.design.load = sample_load(&self.design);
        }
        Ok(applied.remarks)
    }

    /// Refuses a value that the template does not allow. Empty text takes the value away.
    pub fn type_parameter(&mut self, name: &str, text: &str, now: Minute) -> Result<Vec<String>, String> {
        let change = |source: &mut Source| {
            if text.is_empty() {
                return source.clear_parameter(name);
            }
            source.set_parameter(name, text)?;
            match source.breaches()?.into_iter().find(|breach| breach.key.eq_ignore_ascii_case(name)) {
                Some(breach) => Err(breach.message()),
                None => Ok(()),
            }
        };
        self.change_parameters(change, now)
    }

    pub fn take_parameters_file(&mut self, file: File, now: Minute) -> Result<Vec<String>, String> {
        let mut remarks = Vec::new();
        let change = |source: &mut Source| {
            source.set_parameters_file(file)?;
            let mut from_file = source.given_names();
            from_file.retain(|name| !source.typed.contains(name));
            let known = source.known_among(&from_file)?;
            if known.is_empty() {
                return Err(
                    "That file gives none of the template's parameters, so nothing was changed.".to_owned()
                );
            }
            remarks.push(format!("The file gives {}.", words::count(known.len(), "parameter")));
            if !source.typed.is_empty() {
                remarks.push(format!("What you typed for {} is kept.", words::all(&source.typed)));
            }
            remarks.extend(source.parameters_saved.as_ref().and_then(|saved| saved.damage()));
            Ok(())
        };
        let on_fields = self.change_parameters(change, now)?;
        Ok([remarks, on_fields].concat())
    }

    /// Whether `text` gives parameters for the template that is open.
    pub fn takes_as_parameters(&self, text: &str) -> bool {
        let has_parameters = self.source.as_ref().is_some_and(|source| source.text.contains("parameters("));
        has_parameters
            && text.len() <= limits::POLICY_BYTES
            && json::parse(text, 0)
                .is_ok_and(|node| arm::is_parameters_file(&node) && !holds_a_setting(&node))
    }
}

/// An example of the REST API has `parameters` too, with a whole setting inside.
fn holds_a_setting(node: &json::Node) -> bool {
    node.path(&["parameters", "parameters", "properties", "profiles"]).is_some()
}

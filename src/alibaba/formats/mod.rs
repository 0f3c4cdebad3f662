//! The files that a group is read from and written to.

mod read;
pub mod script;
pub mod tasks;

pub use read::{UNNAMED, is_alibaba, read};

use super::{Group, Rule};

impl Group {
    /// What holds for every export of it.
    fn export_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.notifications.is_empty() {
            notes.push(
                "Finish routing the notifications to e-mail, SMS or a webhook in CloudMonitor.".to_owned(),
            );
        }
        if self.rules.iter().filter_map(Rule::tracking).any(|tracking| tracking.observed_factor.is_some()) {
            notes.push(
                "The service sets target tracking's scale-in threshold itself, so the one that was read is left out."
                    .to_owned(),
            );
        }
        notes
    }
}

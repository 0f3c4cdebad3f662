//! Policies that are no code, and so have no values and no patch: a link, a design file, a plan, Alibaba's JSON, or ROS.

use std::rc::Rc;

use super::deployment::Deployment;
use super::language::INTEREST;
use super::{Opened, Project};
use crate::alibaba::formats::ros;
use crate::design::{Document, Policy, link};
use crate::message::{Fault, Remark, Trouble};
use crate::source::files::{Files, Loaded};
use crate::source::json::Node;
use crate::source::yaml::{self, Dialect};
use crate::source::{Environment, terraform};
use crate::time::Minute;
use crate::{alibaba, limits};

/// Told from the text alone.
pub fn may_hold_policy(text: &str) -> bool {
    let is_plan = text.contains("\"format_version\"") && (INTEREST.is_named_in)(text);
    is_plan || text.contains("\"scalewright\"") || alibaba::formats::is_named_in(text)
}

pub fn is_ros_in_yaml(loaded: &Loaded) -> bool {
    let text = loaded.file.text.trim_start_matches('\u{feff}');
    !loaded.is_too_large() && text.lines().any(|line| line.starts_with("ROSTemplateFormatVersion"))
}

impl Project {
    /// Adds what the files hold together. `None` if they are of another kind, such as a template.
    pub(super) fn add_standalone(
        &mut self,
        files: &Files,
        all: &[Rc<Loaded>],
        typed: &[(String, String)],
        now: Minute,
    ) -> Option<Result<(), Fault>> {
        let first = all.first()?;
        let content = |words: String| Trouble::Content(words).in_file(&first.path);
        if let [only] = all
            && let Some(document) = self.whole_document(only)
        {
            return Some(
                document
                    .map_err(content)
                    .map(|document| self.opened.push(Opened::whole(document, &only.path))),
            );
        }
        let documents: Vec<Node> =
            match (all.iter().map(|loaded| loaded.json_documents()).collect::<Result<Vec<_>, _>>(), all) {
                (Ok(documents), _) => documents.concat(),
                (Err(_), [only]) if is_ros_in_yaml(only) => {
                    match yaml::parse(&only.file.text, only.id, Dialect::Ros) {
                        Ok(template) => vec![template],
                        Err(error) => return Some(Err(Trouble::Syntax(error).in_file(&only.path))),
                    }
                }
                _ => return None,
            };
        let opened = |policy, origins: &_| Opened::new(policy, origins, files, &first.path, now);
        match &documents[..] {
            [only] if terraform::plan::is_shown_json(only) => {
                let evaluation = terraform::plan::evaluate(only, &INTEREST);
                // Any line of a plan may hold a secret.
                first.mark_secret(&(0..first.file.text.len()));
                let deployment = Deployment::evaluated(evaluation, &Environment::default());
                Some(deployment.map(|deployment| {
                    let declarations = deployment.declarations.into_iter();
                    self.opened.extend(declarations.map(|declared| {
                        let mut own = opened(declared.policy, &declared.origins);
                        own.address = declared.address;
                        own
                    }));
                }))
            }
            [only] if ros::is_template(only) => {
                let declared = only.member("Parameters").map_or(&[][..], Node::entries);
                let names = || declared.iter().map(|entry| entry.key.as_str());
                if let Some((name, _)) = typed.iter().find(|(name, _)| names().all(|own| own != name)) {
                    let near = crate::names::nearest(name, names()).map(str::to_owned);
                    return Some(Err(Trouble::Undeclared { name: name.clone(), near }.into()));
                }
                self.has_parameters |= !declared.is_empty();
                let groups = ros::read(only, typed).map_err(content);
                let each = |(group, origins)| opened(Policy::Alibaba(group), &origins);
                Some(groups.map(|groups| self.opened.extend(groups.into_iter().map(each))))
            }
            _ if documents.iter().any(alibaba::formats::is_alibaba) => {
                let groups = alibaba::formats::read(&documents).map_err(content);
                let groups = groups.map(|groups| {
                    groups.into_iter().map(|(group, origins)| opened(Policy::Alibaba(group), &origins))
                });
                Some(groups.map(|groups| self.opened.extend(groups)))
            }
            _ => None,
        }
    }

    /// From a design file or a link.
    fn whole_document(&mut self, loaded: &Loaded) -> Option<Result<Document, String>> {
        let text = loaded.file.text.trim_start_matches('\u{feff}');
        let starts_as_design = text
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with("\"scalewright\""));
        // A design file may hold a recording, so it has the larger limit. One with comments is read further down.
        let document = if starts_as_design && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
            limits::within(text.len(), limits::METRICS_BYTES, "design file")
                .and_then(|()| Document::from_json(text))
        } else if let Some(linked) = (!loaded.is_too_large()).then(|| link::read(text)).flatten() {
            linked.map(|linked| {
                self.remarks.extend((!linked.has_checksum).then_some(Remark::UncheckedLink));
                linked.design.into()
            })
        } else {
            let file = loaded.json().ok().filter(|file| file.get("scalewright").is_some())?;
            Document::from_json(&file.to_value().to_string())
        };
        Some(document.inspect(|document| self.remarks.extend(document.design.withheld().map(Remark::Lacks))))
    }
}

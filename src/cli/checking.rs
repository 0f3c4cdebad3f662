//! `check`, on files and on whole repositories.

use std::path::Path;

use anstyle::{AnsiColor, Style};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::arguments::{Check, CheckStyle, Common};
use super::disk::Disk;
use super::policies::Input;
use super::{Output, printable, remark};
use crate::azure::symbolic::GROUP;
use crate::choice::Choice;
use crate::design::Opened;
use crate::finding::Severity;
use crate::report::located::{Located, sarif};
use crate::review::{self, Review};
use crate::source::json::pretty;
use crate::time::Minute;
use crate::words;

pub fn check(options: &Check, common: &Common) -> Result<Output, String> {
    let (mut inputs, mut findings, mut refusals) = (Vec::new(), Vec::new(), 0);
    for policy in &options.policies {
        let input = if Path::new(policy).is_dir() {
            search(policy, common, &mut findings)
        } else {
            common.open(policy)
        };
        match input {
            Ok(input) => inputs.push(input),
            Err(cause) => {
                remark(&format!("error: {cause}"));
                refusals += 1;
            }
        }
    }
    let settings: Vec<(&Input, &Opened)> =
        inputs.iter().flat_map(|input| input.settings.iter().map(move |opened| (input, opened))).collect();
    let found: Vec<Vec<Located>> = settings
        .par_iter()
        .map(|(input, opened)| findings_of(input, opened, &settings, common.now()))
        .collect();
    found.into_iter().flatten().for_each(|finding| finding.join(&mut findings));
    findings.retain(|finding| !options.allow.iter().any(|code| code == finding.code));
    let is_denied = |finding: &Located| {
        options
            .deny
            .iter()
            .any(|code| code == finding.code || (code == "warnings" && finding.severity == Severity::Warning))
    };
    let failed = findings.iter().any(|finding| finding.severity == Severity::Error || is_denied(finding));
    let names_settings = inputs.iter().any(|input| input.settings.len() > 1);
    let text = match options.format {
        CheckStyle::Text | CheckStyle::Json if inputs.is_empty() && findings.is_empty() => String::new(),
        CheckStyle::Text => {
            findings.iter().map(|finding| for_terminal(finding, names_settings) + "\n").collect::<String>()
                + &tally(&findings, settings.len())
        }
        CheckStyle::Json => pretty(
            &json!({ "findings": findings.iter().map(Located::json).collect::<Value>(), "checked": settings.len() }),
        ),
        CheckStyle::Sarif => pretty(&sarif(&findings)),
        CheckStyle::Github => findings.iter().map(|finding| finding.annotation() + "\n").collect(),
    };
    let status = if refusals > 0 { 2 } else { failed.into() };
    Ok(Output { bytes: text.into_bytes(), status, is_styled: options.format == CheckStyle::Text })
}

/// What cannot be read there is added to `findings`.
fn search(folder: &str, common: &Common, findings: &mut Vec<Located>) -> Result<Input, String> {
    let disk = Disk::working_directory()?;
    let mut search =
        common.search(&disk, &disk.path_of(folder.as_ref())).map_err(|cause| format!("{folder}: {cause}"))?;
    findings.extend(search.unreadable.iter().map(Located::unreadable));
    if search.opened.is_empty() && search.unreadable.iter().all(|file| file.line.is_none()) {
        return Err(format!("{folder}: {}", search.emptiness()));
    }
    if !search.opened.iter().all(Opened::is_switched_off) {
        search.opened.retain(|opened| !opened.is_switched_off());
    }
    let input = Input { name: folder.to_owned(), settings: common.chosen(folder, search.opened)? };
    input.tell_remarks(&search.remarks);
    Ok(input)
}

fn findings_of(input: &Input, opened: &Opened, all: &[(&Input, &Opened)], now: Minute) -> Vec<Located> {
    let design = &opened.document.design;
    let outcome = opened.has_own_load.then(|| design.run().ok()).flatten();
    let mut review = Review::of(design, outcome.as_ref(), now);
    if let Some(outcome) = &outcome {
        review.add(design, review::disputed_assumptions(design, &outcome.workload, &outcome.summary));
    }
    // The deployments of one repository often give one name to resources of different groups.
    let is_placed = design.policy().azure().is_some_and(|setting| !setting.target.id.contains(GROUP));
    let may_clash = |other_input: &Input, other: &Opened| match std::ptr::eq(other_input, input) {
        true => is_placed && other.path != opened.path && other.environment != opened.environment,
        false => other.environment.is_empty() || other.path != opened.path,
    };
    let others = all.iter().filter(|(other_input, other)| may_clash(other_input, other));
    let named = others.map(|(input, other)| {
        (if other.path.is_empty() { input.name.as_str() } else { &other.path }, &other.document.design)
    });
    review.add(design, review::conflicts(design, named));
    let open = review.findings.iter().filter(|finding| !opened.allows(finding.code, &finding.place));
    open.map(|finding| Located::of(finding, opened, &input.name)).collect()
}

/// With colours, which are taken out again unless it goes to a terminal.
pub fn for_terminal(finding: &Located, names_setting: bool) -> String {
    let colour = match finding.severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::Cyan,
    };
    let (loud, bold, dim) = (colour.on_default().bold(), Style::new().bold(), Style::new().dimmed());
    let one_line = |text: &str| printable(&text.replace('\n', " "));
    let is_unnamed = names_setting && finding.environments.is_empty() && !finding.setting.is_empty();
    let message =
        if is_unnamed { format!("{}: {}", finding.setting, finding.message) } else { finding.full_message() };
    let mut text = format!(
        "{bold}{}{bold:#}: {loud}{}[{}]{loud:#}: {}",
        one_line(&finding.position()),
        finding.severity.wire(),
        finding.code,
        one_line(&message)
    );
    if let Some(line) = finding.line.filter(|_| !finding.source.trim().is_empty()) {
        text += &format!("\n{dim}{line:>7} |{dim:#} {}", one_line(finding.source.trim()));
    }
    finding.fixes.iter().fold(text, |text, fix| format!("{text}\n    fix: {}", one_line(fix)))
}

fn tally(findings: &[Located], settings: usize) -> String {
    let count = |severity: &Severity| {
        words::count(
            findings.iter().filter(|finding| finding.severity == *severity).count(),
            severity.words(),
        )
    };
    let scope = if settings > 1 { format!("Checked {settings} policies.\n") } else { String::new() };
    format!("{scope}{}.\n", Severity::ALL.iter().map(count).collect::<Vec<_>>().join(", "))
}

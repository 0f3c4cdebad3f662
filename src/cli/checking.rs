//! `check`, on files and on whole repositories.

use anstyle::{AnsiColor, Style};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::arguments::{Check, CheckStyle, Common};
use super::policies::{Extent, OpenedPath};
use super::{Output, printable, remark};
use crate::choice::Choice;
use crate::finding::Severity;
use crate::finding::unresolved::UNREAD;
use crate::project::choose;
use crate::project::coverage::{Coverage, Unread};
use crate::report::inspection::{Claims, Member, findings_of, unread_json};
use crate::report::located::{Located, sarif};
use crate::source::json::pretty;
use crate::words;

pub fn check(options: &Check, common: &Common) -> Result<Output, String> {
    let (mut inputs, mut refusals) = (Vec::new(), 0);
    for policy in &options.policies {
        match open(policy, common) {
            Ok(input) => inputs.push(input),
            Err(cause) => {
                remark(&format!("error: {cause}"));
                refusals += 1;
            }
        }
    }
    let (mut members, mut coverage, mut strays) = (Vec::<Member>::new(), Coverage::default(), Vec::new());
    for (number, (input, chosen)) in inputs.iter().enumerate() {
        let project = &input.project;
        members.extend(chosen.iter().map(|index| (number, &project.opened[*index])));
        coverage.unread.extend(project.coverage.places());
        coverage.other_modules.extend(project.coverage.other_modules.iter().cloned());
        strays.extend(project.strays.iter().map(Located::stray));
        project.remarks.iter().for_each(|own| remark(&format!("note: {own}")));
    }
    let (claims, now, unread) = (Claims::among(&members), common.now(), &coverage.unread);
    let mut found: Vec<Vec<Located>> =
        members.par_iter().map(|member| findings_of(*member, &claims, now)).collect();
    for (findings, (number, _)) in found.iter_mut().zip(&members) {
        findings.iter_mut().for_each(|finding| inputs[*number].0.as_named(&mut finding.file));
    }
    let broken = unread.iter().filter(|unread| unread.is_error()).map(Located::unread);
    let mut findings: Vec<Located> =
        broken.chain(strays).chain(Located::joined(found.into_iter().flatten())).collect();
    findings.retain(|finding| !options.allow.iter().any(|code| code == finding.code));
    let denies = |code: &str| options.deny.iter().any(|denied| denied == code);
    let fails = |finding: &Located| {
        finding.severity == Severity::Error
            || denies(finding.code)
            || (finding.severity == Severity::Warning && denies("warnings"))
    };
    let failed = findings.iter().any(fails) || (denies(UNREAD.name) && !unread.is_empty());
    let passed_over = unread.iter().filter(|unread| !unread.is_error());
    let with_unread =
        || passed_over.clone().map(Located::unread).chain(findings.iter().cloned()).collect::<Vec<_>>();
    let text = match options.format {
        CheckStyle::Text | CheckStyle::Json if inputs.is_empty() => String::new(),
        CheckStyle::Text => {
            let names_settings = inputs.iter().any(|(_, chosen)| chosen.len() > 1);
            let first = passed_over
                .map(|unread| format!("Not read: {unread}"))
                .chain(coverage.other_modules_in_words());
            let lines = first
                .map(|line| printable(&line.replace('\n', " ")))
                .chain(findings.iter().map(|finding| for_terminal(finding, names_settings)));
            lines.map(|line| line + "\n").collect::<String>() + &tally(&findings, members.len(), unread)
        }
        CheckStyle::Json => pretty(&json!({
            "unread": unread.iter().map(unread_json).collect::<Value>(),
            "other_modules": coverage.other_modules.len(),
            "findings": findings.iter().map(Located::json).collect::<Value>(),
            "checked": members.len(),
        })),
        CheckStyle::Sarif => pretty(&sarif(&with_unread())),
        CheckStyle::Github => with_unread().iter().map(|finding| finding.annotation() + "\n").collect(),
    };
    let status = if refusals > 0 { 2 } else { failed.into() };
    Ok(Output { bytes: text.into_bytes(), status, is_styled: options.format == CheckStyle::Text })
}

/// With the places of the policies that are to be checked.
fn open(policy: &str, common: &Common) -> Result<(OpenedPath, Vec<usize>), String> {
    let input = common.open(policy, Extent::EveryEnvironment)?;
    if input.project.coverage.unread.is_empty() {
        input.require_policies()?;
    }
    let chosen = choose(&input.project.opened, common.setting.as_deref())
        .map_err(|cause| format!("{}: {cause}", input.name))?;
    Ok((input, chosen))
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

fn tally(findings: &[Located], settings: usize, unread: &[Unread]) -> String {
    let count = |severity: &Severity| {
        words::count(
            findings.iter().filter(|finding| finding.severity == *severity).count(),
            severity.words(),
        )
    };
    let checked = format!("Checked {settings} {}", if settings == 1 { "policy" } else { "policies" });
    let scope = match unread.len() {
        0 if settings == 1 => String::new(),
        0 => format!("{checked}.\n"),
        count => format!("{checked}, and could not read {}.\n", words::count(count, "place")),
    };
    format!("{scope}{}.\n", Severity::ALL.iter().map(count).collect::<Vec<_>>().join(", "))
}

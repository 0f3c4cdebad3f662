//! The command `export`.

use std::io::Write;

use super::arguments::{Common, Export};
use super::checking::for_terminal;
use super::policies::{Extent, OpenedPath};
use super::{Output, remark};
use crate::assess;
use crate::choice::Choice;
use crate::design::Document;
use crate::export::{Extras, Format, Request, Unexportable};
use crate::finding::Severity;
use crate::project::{Opened, choose};
use crate::report::located::Located;

pub fn export(options: &Export, common: &Common) -> Result<Output, String> {
    let input = common.open(&options.policy, Extent::One)?;
    input.require_policies()?;
    let (all, wanted) = (&input.project.opened, common.setting.as_deref());
    let extras = Extras { creates_target: options.create_target, has_alerts: options.with_alerts };
    let arm = if extras == Extras::default() { all[0].document.arm_format() } else { Format::Template };
    let format = Format::parse(&options.to).unwrap_or(arm);
    let unchosen = |cause| format!("{}: {cause}", input.name);
    // The whole file comes back, so it does not matter which of its settings is meant.
    let chosen: Vec<&Opened> = if format == Format::OpenedFile
        && all.iter().all(|opened| opened.environment == all[0].environment)
    {
        choose(all, wanted).map_err(unchosen)?.into_iter().map(|index| &all[index]).collect()
    } else {
        vec![input.project.only(wanted).map_err(unchosen)?]
    };
    input.tell_remarks();
    if format != Format::Patch && !options.others.is_empty() {
        return Err("Only a patch takes several policies.".to_owned());
    }
    let mut failed = chosen.iter().filter(|opened| tell_errors(opened, &input, common)).count() > 0;
    let mut others: Vec<Document> = Vec::new();
    for policy in &options.others {
        let (input, opened) = common.open_one(policy)?;
        failed |= tell_errors(&opened, &input, common);
        others.push(opened.document);
    }
    let request = Request {
        format,
        files: Some(&input.files),
        others: &others,
        keeps_files: options.keep_files,
        may_share: options.shared,
        extras,
        ..Request::default()
    };
    match chosen[0].document.exported(&request) {
        Ok(export) => {
            if !export.effect.is_empty() {
                remark(&format!("When deployed: {}", export.effect));
            }
            export.notes.iter().for_each(|note| remark(&format!("note: {note}")));
            Ok(Output { bytes: export.bytes(), status: failed.into(), is_styled: false })
        }
        Err(shared @ Unexportable::Shared(_)) => {
            Err(format!("{shared} Nothing was written. If that is meant, add --shared."))
        }
        Err(lack) if lack.lacks_files() => {
            Err(format!("{lack} Run this where the design was made, or make it with --keep-files."))
        }
        Err(other @ Unexportable::OtherFormats(_)) => Err(other.to_string()),
        Err(cause) if failed => {
            remark(&format!("Nothing was written. {cause}"));
            Ok(Output::text(String::new(), failed))
        }
        Err(cause) => Err(cause.to_string()),
    }
}

/// Returns whether it has any.
fn tell_errors(opened: &Opened, input: &OpenedPath, common: &Common) -> bool {
    let mut errors = assess::open_findings(&opened.document.design, None, Vec::new(), common.now());
    errors.retain(|finding| finding.severity == Severity::Error);
    for error in &errors {
        let mut located = Located { severity: Severity::Error, ..Located::of(error, opened) };
        input.as_named(&mut located.file);
        writeln!(anstream::stderr(), "{}", for_terminal(&located, input.project.opened.len() > 1)).ok();
    }
    !errors.is_empty()
}

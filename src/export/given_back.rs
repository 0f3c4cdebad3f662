//! The user's own files with the edits in them: as a patch, or one whole.

use std::rc::Rc;

use super::{Export, Format, Request, Unexportable};
use crate::azure::formats::updates::{self, Tool};
use crate::design::Document;
use crate::message::{Effect, Position, Remark, Undeployable};
use crate::project::patch::{Patched, Typed};
use crate::project::{Unavailable, files_of};
use crate::source::files::{Files, Loaded};
use crate::source::{self, Encoding, Written, symbol};

impl Document {
    pub(super) fn patch(&self, request: &Request) -> Result<Export, Unexportable> {
        let original = files_of(self, request.files)?;
        let mut patched = Patched::new(&original);
        let typed = if request.writes_typed { Typed::Written } else { Typed::LeftOut };
        for document in [self].into_iter().chain(request.others) {
            patched.add(document, typed)?;
        }
        if let Some(Effect::LeavesOldSetting(name)) =
            patched.effects.iter().find(|effect| matches!(effect, Effect::LeavesOldSetting(_)))
        {
            return Err(Undeployable::SecondSetting(name.clone()).into());
        }
        let (mut text, mut files) = (String::new(), Vec::new());
        for (before, after) in changed(&original, &patched.files) {
            let saved = before.file.saved.as_ref().ok_or(Unexportable::PastedValues)?;
            let path = saved.path();
            if let Some(damage) = saved.damage() {
                return Err(Unexportable::Damaged(damage));
            }
            if saved.encoding != Encoding::Utf8 {
                return Err(Unexportable::Utf16(path));
            }
            patched
                .remarks
                .extend(path.starts_with("../").then(|| Remark::OutsideWorkingDirectory(path.clone())));
            let hooks = self.design.policy().azure().into_iter().flat_map(|setting| &setting.webhooks);
            let lines: Vec<&str> = before.file.text.lines().collect();
            let has_hook =
                |line: &str| hooks.clone().any(|hook| !hook.uri.is_empty() && line.contains(&hook.uri));
            let is_secret = |line: usize| {
                before.is_secret(line) || lines.get(line.wrapping_sub(1)).is_some_and(|text| has_hook(text))
            };
            let (own, secret_lines) = source::patch(&path, &before.file.text, &after.file.text, is_secret);
            let at = |line| Remark::SecretInPatch(Position { path: path.clone(), line: Some(line) });
            patched.remarks.extend(secret_lines.into_iter().map(at));
            text += &own;
            files.push(Export { text: after.file.text.to_string(), file_name: path, ..Export::default() });
        }
        Ok(Export { files, ..self.new_file(Format::Patch, written(text, patched, request)?) })
    }

    /// A JSON file or its parameters, under its own name and in its own encoding.
    pub(super) fn given_back(&self, request: &Request) -> Result<Export, Unexportable> {
        let original = files_of(self, request.files)?;
        let mut patched = Patched::new(&original);
        let environment = patched.add(self, Typed::WrittenAnyway)?;
        for other in request.others {
            patched.add(other, Typed::Written)?;
        }
        let values = environment.values_files.last();
        let path = values.filter(|_| request.format == Format::Parameters).unwrap_or(&environment.entry);
        let after = patched.files.open(path).map_err(Unavailable::Fault)?;
        let saved = after.file.saved.as_ref();
        if let Some(damage) = saved.and_then(|saved| saved.damage()) {
            return Err(Unexportable::Damaged(damage));
        }
        let elsewhere =
            changed(&original, &patched.files).into_iter().filter(|(other, _)| other.path != *path);
        patched.remarks.extend(elsewhere.map(|(other, _)| Remark::EditElsewhere(other.path.clone())));
        patched.remarks.extend(
            (request.format == Format::OpenedFile && values.is_some()).then_some(Remark::ParametersApart),
        );
        // The whole file is deployed, edited or not.
        if let Some(setting) = self.design.policy().azure().filter(|_| patched.effects.is_empty()) {
            patched.effects = updates::effects(setting, setting, Tool::Template);
        }
        let written = written(after.file.text.to_string(), patched, request)?;
        let mut export = self.new_file(request.format, written);
        if let Some(saved) = saved {
            (export.file_name, export.encoding) = (saved.name.clone(), saved.encoding);
        }
        export.original = original.open(path).ok().map(|before| before.file.clone());
        Ok(export)
    }

    /// The format that shows the edits, of those that give files back.
    pub fn format_with_edits(&self, request: &Request) -> Format {
        let formats = self.formats();
        let has_edits = |format: &Format| {
            let export = self.exported(&Request { format: *format, may_share: true, ..*request });
            export.is_ok_and(|export| export.original.is_none_or(|original| *original.text != export.text))
        };
        let whole =
            [Format::OpenedFile, Format::Parameters].into_iter().filter(|format| formats.contains(format));
        match whole.filter(has_edits).collect::<Vec<_>>()[..] {
            [only] if request.others.is_empty() => only,
            [_, ..]
                if formats.contains(&Format::Patch)
                    && self.patch(request).is_ok_and(|patch| !patch.text.is_empty()) =>
            {
                Format::Patch
            }
            _ => formats[0],
        }
    }
}

/// Each as it was and as it is.
fn changed(before: &Files, after: &Files) -> Vec<(Rc<Loaded>, Rc<Loaded>)> {
    let pair = |new: Rc<Loaded>| Some((before.open(&new.path).ok()?, new));
    let mut all: Vec<_> = after
        .opened()
        .into_iter()
        .filter_map(pair)
        .filter(|(old, new)| old.file.text != new.file.text)
        .collect();
    all.sort_by(|(one, _), (other, _)| one.path.cmp(&other.path));
    all
}

/// An edit that others share is refused, unless the user has agreed to that.
fn written(text: String, patched: Patched, request: &Request) -> Result<Written, Unexportable> {
    if !patched.shared.is_empty() && !request.may_share {
        return Err(Unexportable::Shared(patched.shared));
    }
    let shared = patched.shared.iter().map(ToString::to_string);
    let mut notes: Vec<String> = Vec::new();
    for note in shared.chain(patched.left_out).chain(patched.remarks.iter().map(Remark::to_string)) {
        let note = symbol::readable(&note);
        notes.extend((!notes.contains(&note)).then_some(note));
    }
    Ok(Written { text, notes, effects: patched.effects })
}

//! The edits to a document, as a patch of the files that it was read from.

use super::{Document, Export, Format};
use crate::source::{Changed, Encoding, File, Written};

impl Document {
    pub(super) fn patch(&self) -> Result<Export, String> {
        let (changed, mut notes) = match &self.configuration {
            Some(configuration) => configuration.changed_to(self.design.policy())?,
            None => self.changed_template()?,
        };
        let (mut text, mut files) = (String::new(), Vec::new());
        for file in changed {
            let (Some(saved), Some(path)) = (&file.before.saved, file.path()) else {
                return Err(self.other_formats());
            };
            if let Some(damage) = saved.damage() {
                return Err(format!("Writing it back would change its text. {damage}"));
            }
            if saved.encoding != Encoding::Utf8 {
                return Err(format!(
                    "{path} is saved as UTF-16, which git does not patch. Save it as UTF-8 and open it again."
                ));
            }
            if path.starts_with("../") {
                notes.push(format!("git applies nothing to {path}, which is outside the working directory. Open the files from a folder above it."));
            }
            text += &crate::source::patch(&path, &file.before.text, &file.after);
            files.push(Export { text: file.after, file_name: path, ..Export::default() });
        }
        Ok(Export { files, ..self.new_file(Format::Patch, Written { text, notes }) })
    }

    fn changed_template(&self) -> Result<(Vec<Changed>, Vec<String>), String> {
        let (Some(source), Some(setting)) =
            (self.source.as_ref().filter(|source| source.saved.is_some()), self.design.policy().azure())
        else {
            return Err(self.other_formats());
        };
        let patched = source.patched(setting)?;
        let template = File { text: source.text.clone(), saved: source.saved.clone() };
        let mut changed = vec![Changed { before: template, after: patched.source.text.to_string() }];
        if let Some((before, after)) =
            source.parameters.clone().zip(patched.source.parameters).filter(|(before, after)| before != after)
        {
            if source.parameters_saved.is_none() || !source.typed.is_empty() {
                return Err("An edit belongs among the parameter values, some of which were typed and are in no file. Export the opened file and its parameters.".to_owned());
            }
            changed.push(Changed {
                before: File { text: before, saved: source.parameters_saved.clone() },
                after: after.to_string(),
            });
        }
        changed.retain(|file| *file.before.text != file.after);
        Ok((changed, patched.notes))
    }
}

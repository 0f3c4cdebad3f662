//! Changes to how Terraform treats a resource, which leave its arguments as they are.

use super::layout::{self, Between};
use crate::source::files::{Files, folder_of};
use crate::source::terraform::{self, Lifecycle};

fn is_own_hcl(files: &Files, path: &str) -> bool {
    !path.ends_with(".json") && !files.is_downloaded(path)
}

/// The files with more names in a resource's `ignore_changes`. `None` if that cannot be written.
pub fn ignoring(files: &Files, lifecycle: &Lifecycle, names: &[&str]) -> Option<Files> {
    let at = lifecycle.list.as_ref().or(lifecycle.block.as_ref()).unwrap_or(&lifecycle.resource);
    let loaded = Some(files.get(at.file)).filter(|loaded| is_own_hcl(files, &loaded.path))?;
    let (text, line) = (&loaded.file.text, format!("ignore_changes = [{}]", names.join(", ")));
    let new = match (&lifecycle.list, &lifecycle.block) {
        (Some(_), _) => {
            let open = at.range.start + text[at.range.clone()].find('[')?;
            let list = &text[open..at.range.end];
            let is_on_lines = list.contains('\n');
            let last = list.strip_suffix(']')?.trim_end().lines().next_back()?;
            // The last item may lack its comma, and then the new ones go first.
            if is_on_lines && !last.ends_with([',', '[']) {
                format!("{}{},{}", &text[..=open], names.join(", "), &text[open + 1..])
            } else {
                let glue = if is_on_lines { ",\n" } else { ", " };
                layout::appended(text, &(open..at.range.end), &names.join(glue), Between::Commas)
            }
        }
        (None, Some(_)) => layout::appended(text, &at.range, &line, Between::Nothing),
        (None, None) => {
            layout::appended(text, &at.range, &format!("lifecycle {{\n  {line}\n}}"), Between::BlankLines)
        }
    };
    Some(files.with_text(at.file, &new))
}

/// The files with a resource under a new label, and all that refers to it following. Terraform then destroys the old
/// one and creates another. `None` if that cannot be written, or if an `import` or `moved` block names it.
pub fn relabelled(files: &Files, lifecycle: &Lifecycle, kind: &str, [old, new]: [&str; 2]) -> Option<Files> {
    let (mut changed, reference) = (files.clone(), format!("{kind}.{old}"));
    let folder = folder_of(&files.get(lifecycle.resource.file).path).to_owned();
    for path in files.list(&folder).iter().filter(|path| terraform::is_code(path)) {
        let loaded = changed.open(path).ok()?;
        let is_head = |line: &str| {
            let words = line.split(|letter: char| letter.is_whitespace() || "\"{".contains(letter));
            words.filter(|word| !word.is_empty()).take(3).eq(["resource", kind, old])
        };
        let mut text = String::new();
        for line in loaded.file.text.split_inclusive('\n') {
            let renamed = match line.find(kind).filter(|_| is_head(line)) {
                Some(at) => {
                    line[..at + kind.len()].to_owned() + &line[at + kind.len()..].replacen(old, new, 1)
                }
                None => with_name_replaced(line, &reference, &format!("{kind}.{new}")),
            };
            let is_adopted = line.split('=').next().is_some_and(|name| name.trim() == "to");
            if renamed != line && (is_adopted || !is_own_hcl(files, path)) {
                return None;
            }
            text += &renamed;
        }
        changed = changed.with_text(loaded.id, &text);
    }
    Some(changed)
}

/// Only where it is a whole name.
fn with_name_replaced(line: &str, old: &str, new: &str) -> String {
    let is_of_name = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    let (mut out, mut done) = (String::new(), 0);
    for (at, _) in line.match_indices(old) {
        let is_inside = line[..at].ends_with(|letter| is_of_name(letter) || letter == '.');
        if !is_inside && !line[at + old.len()..].starts_with(is_of_name) {
            out += &line[done..at];
            out += new;
            done = at + old.len();
        }
    }
    out + &line[done..]
}

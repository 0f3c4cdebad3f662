//! The difference between two texts.

use similar::{ChangeTag, TextDiff};

/// The lines around a change, unless they hold a secret.
const CONTEXT: usize = 3;

/// The changed lines with two lines around them, as a unified diff.
pub fn diff(before: &str, after: &str) -> String {
    TextDiff::from_lines(before, after).unified_diff().context_radius(2).to_string()
}

/// One line of a difference, with how many lines of the old text and of the new come before it.
struct Row<'a> {
    tag: ChangeTag,
    text: &'a str,
    passed: (usize, usize),
}

/// For `git apply`, and empty if nothing changed. `is_secret` tells of a line of the old text, from 1. Such a line is
/// left out, except straight after a change, where git needs one. Those that had to stay are returned.
pub fn patch(
    path: &str,
    before: &str,
    after: &str,
    is_secret: impl Fn(usize) -> bool,
) -> (String, Vec<usize>) {
    let (mut rows, mut passed) = (Vec::new(), (0, 0));
    let difference = TextDiff::from_lines(before, after);
    for change in difference.iter_all_changes() {
        rows.push(Row { tag: change.tag(), text: change.value(), passed });
        passed.0 += usize::from(change.tag() != ChangeTag::Insert);
        passed.1 += usize::from(change.tag() != ChangeTag::Delete);
    }
    let is_changed = |index: &usize| rows[*index].tag != ChangeTag::Equal;
    let holds_secret =
        |index: &usize| rows[*index].tag != ChangeTag::Insert && is_secret(rows[*index].passed.0 + 1);
    let mut is_shown = vec![false; rows.len()];
    for changed in (0..rows.len()).filter(is_changed) {
        let leading = (0..changed).rev().take(CONTEXT).take_while(|index| !holds_secret(index));
        let trailing = (changed + 1..rows.len()).take(CONTEXT).take_while(|index| !holds_secret(index));
        let needed = (changed..rows.len()).take(2);
        leading.chain(trailing).chain(needed).for_each(|index| is_shown[index] = true);
    }
    let shown: Vec<usize> = (0..rows.len()).filter(|index| is_shown[*index]).collect();
    let hunks: String = shown
        .chunk_by(|one, next| one + 1 == *next)
        .map(|run| hunk(&rows[run[0]..run[0] + run.len()]))
        .collect();
    let secrets = shown.into_iter().filter(holds_secret).map(|index| rows[index].passed.0 + 1).collect();
    if hunks.is_empty() {
        return (hunks, secrets);
    }
    (format!("--- {}\n+++ {}\n{hunks}", heading("a", path), heading("b", path)), secrets)
}

fn hunk(rows: &[Row]) -> String {
    let range = |passed: usize, other_side: ChangeTag| match rows
        .iter()
        .filter(|row| row.tag != other_side)
        .count()
    {
        // Git holds a hunk at line 1 to the top of the file, which an addition after that line is not.
        0 if passed == 1 => "2,0".to_owned(),
        0 => format!("{passed},0"),
        1 => format!("{}", passed + 1),
        count => format!("{},{count}", passed + 1),
    };
    let (old, new) = rows[0].passed;
    let mut text = format!("@@ -{} +{} @@\n", range(old, ChangeTag::Insert), range(new, ChangeTag::Delete));
    for row in rows {
        text += &format!("{}{}", row.tag, row.text);
        if !row.text.ends_with('\n') {
            text += "\n\\ No newline at end of file\n";
        }
    }
    text
}

/// Git reads a quoted path as C does, and takes a tab for the end of one with spaces.
fn heading(side: &str, path: &str) -> String {
    let is_special = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    let escaped = |c: char| if is_special(c) { format!("\\{:03o}", u32::from(c)) } else { c.to_string() };
    if path.contains(is_special) {
        format!("\"{side}/{}\"", path.chars().map(escaped).collect::<String>())
    } else if path.contains(' ') {
        format!("{side}/{path}\t")
    } else {
        format!("{side}/{path}")
    }
}

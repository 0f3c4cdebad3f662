//! Changes to a JSON text that leave every other byte where it was.

use std::ops::Range;

use serde_json::Value;

use super::Node;

/// A member of a list or object after an edit.
pub enum Member {
    /// By its position before the edit.
    Kept(usize),
    New(Option<String>, Value),
}

pub fn replaced(text: &str, range: &Range<usize>, value: &Value) -> String {
    let is_one_line = !text[range.clone()].contains('\n') && text[range.clone()].starts_with(['[', '{']);
    let new =
        if is_one_line { value.to_string() } else { laid_out(text, value, indent_at(text, range.start)) };
    [&text[..range.start], &new, &text[range.end..]].concat()
}

/// Adds, removes and reorders the members of a list or object that is spelt out in `text`.
pub fn rearranged(text: &str, container: &Node, members: &[Member]) -> Option<String> {
    let at = container.literal.clone()?;
    let items = container.items().iter().map(|item| Some(item.written()?.range.clone()));
    let entries =
        container.entries().iter().map(|entry| Some(entry.key_start..entry.value.written()?.range.end));
    let old: Vec<Range<usize>> = items.chain(entries).collect::<Option<_>>()?;
    let (open, close) = (at.range.start + 1, at.range.end - 1);
    let outer = indent_at(text, at.range.start);
    let (indent, one_line) = match old.first() {
        Some(first) => {
            (indent_at(text, first.start).to_owned(), !text.get(open..first.start)?.contains('\n'))
        }
        None => (format!("{outer}{}", indent_unit(text)), false),
    };
    let one_line = one_line && !text[at.range.clone()].contains('\n');
    let gap = if one_line { " ".to_owned() } else { format!("{}{indent}", newline(text)) };

    let (opening, around, closing) = surroundings(text, open, &old, close)?;
    let ends_in_comma = around.last().is_some_and(|last| last.comma.is_some());

    let mut out = format!("{}{opening}", &text[..open]);
    let mut in_comment = opening.contains("//");
    for (position, member) in members.iter().enumerate() {
        let comma = if position + 1 < members.len() || ends_in_comma { "," } else { "" };
        match member {
            Member::Kept(index) => {
                let Around { before, comma: space, after } = around.get(*index)?;
                let is_moved = (*index == 0) != (position == 0) && one_line && before.trim().is_empty();
                let before =
                    if is_moved { if position == 0 { around[0].before } else { " " } } else { before };
                let line_break = if in_comment && !before.contains('\n') { gap.as_str() } else { "" };
                let kept = &text[old[*index].clone()];
                out += &format!("{line_break}{before}{kept}{}{comma}{after}", space.unwrap_or_default());
                in_comment = after.contains("//");
            }
            Member::New(key, value) => {
                let key = key.as_deref().map_or_else(String::new, |key| format!("{}: ", Value::from(key)));
                let value = if one_line { value.to_string() } else { laid_out(text, value, &indent) };
                out += &format!("{gap}{key}{value}{comma}");
                in_comment = false;
            }
        }
    }
    let is_blank = closing.trim().is_empty();
    if is_blank && (old.is_empty() || (in_comment && !closing.contains('\n'))) {
        out += &format!("{}{outer}", newline(text));
    } else if !is_blank || in_comment || !members.is_empty() {
        out += closing;
    }
    Some(out + &text[close..])
}

/// The space and comments that travel with a member.
struct Around<'a> {
    /// On the lines above it, and on its own line before it.
    before: &'a str,
    /// If a comma follows it, what stands before that.
    comma: Option<&'a str>,
    /// Comments on the rest of its last line.
    after: &'a str,
}

/// Divides all that is not a member: a comment after the opening bracket, each member's share, and the rest.
fn surroundings<'a>(
    text: &'a str,
    open: usize,
    members: &[Range<usize>],
    close: usize,
) -> Option<(&'a str, Vec<Around<'a>>, &'a str)> {
    let mut ends = members.iter().map(|member| member.start).chain([close]);
    let (opening, mut before) = split_after_line(text.get(open..ends.next()?)?);
    let mut around = Vec::new();
    for (member, end) in members.iter().zip(ends) {
        let gap = text.get(member.end..end)?;
        let comma = find_outside_comments(gap, ',');
        let (after, rest) = split_after_line(comma.map_or(gap, |at| &gap[at + 1..]));
        around.push(Around { before, comma: comma.map(|at| &gap[..at]), after });
        before = rest;
    }
    Some((opening, around, before))
}

/// The comments that end the current line, and what follows them.
fn split_after_line(gap: &str) -> (&str, &str) {
    let line = &gap[..find_outside_comments(gap, '\n').unwrap_or(0)];
    gap.split_at(line.trim_end().len())
}

/// Searches text that holds only space, commas and comments.
fn find_outside_comments(gap: &str, wanted: char) -> Option<usize> {
    let mut at = 0;
    while let Some(next) = gap[at..].chars().next() {
        let rest = &gap[at..];
        at += match next {
            _ if next == wanted => return Some(at),
            _ if rest.starts_with("//") => rest.find('\n')?,
            _ if rest.starts_with("/*") => rest[2..].find("*/")? + 4,
            _ => next.len_utf8(),
        };
    }
    None
}

/// `value` in the indentation and line endings of `text`.
fn laid_out(text: &str, value: &Value, indent: &str) -> String {
    let unit = indent_unit(text);
    let pretty = format!("{value:#}");
    let lines = pretty.lines().map(|line| {
        let content = line.trim_start();
        format!("{}{content}", unit.repeat((line.len() - content.len()) / 2))
    });
    lines.collect::<Vec<_>>().join(&format!("{}{indent}", newline(text)))
}

fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn leading_space(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn indent_at(text: &str, offset: usize) -> &str {
    leading_space(text[..offset].rsplit('\n').next().unwrap_or_default())
}

fn indent_unit(text: &str) -> &str {
    let keys = text.lines().filter(|line| line.trim_start().starts_with('"'));
    keys.map(leading_space).find(|space| !space.is_empty()).unwrap_or("  ")
}

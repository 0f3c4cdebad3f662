//! Changes to a JSON text that leave every other byte where it was.

use std::ops::Range;

use serde_json::Value;

use super::{Location, Node};

#[derive(Clone, Debug, PartialEq)]
pub struct Splice {
    pub at: Location,
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    New(String),
    /// Part of the old text, with the splices that fall inside it.
    Kept(Range<usize>),
}

/// A member of a list or object after an edit.
pub enum Member {
    /// By its position before the edit.
    Kept(usize),
    New(Option<String>, Value),
}

impl Splice {
    pub fn replace(text: &str, at: &Location, value: &Value) -> Self {
        Self {
            at: at.clone(),
            pieces: vec![Piece::New(laid_out(text, value, indent_at(text, at.range.start)))],
        }
    }

    /// Adds, removes and reorders the members of a list or object that is spelt out in `text`.
    pub fn rearrange(text: &str, container: &Node, members: &[Member]) -> Option<Self> {
        let at = container.literal.clone()?;
        let items = container.items().iter().map(|item| Some(item.written()?.range.clone()));
        let entries = container.entries().iter().map(|it| Some(it.key_start..it.value.written()?.range.end));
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

        let mut pieces = vec![Piece::Kept(at.range.start..open)];
        for (position, member) in members.iter().enumerate() {
            let comma = if position > 0 { "," } else { "" };
            match member {
                Member::Kept(index) => {
                    let range = old.get(*index)?.clone();
                    // The space and comments before a member travel with it.
                    let before =
                        text.get(if *index == 0 { open } else { old[index - 1].end }..range.start)?;
                    pieces.push(Piece::New(match (*index > 0, position > 0) {
                        (true, false) => before.trim_start().strip_prefix(',').unwrap_or(&gap).to_owned(),
                        (false, true) => format!(",{before}"),
                        _ => before.to_owned(),
                    }));
                    pieces.push(Piece::Kept(range));
                }
                Member::New(key, value) => {
                    let key =
                        key.as_deref().map_or_else(String::new, |key| format!("{}: ", Value::from(key)));
                    let value = if one_line { value.to_string() } else { laid_out(text, value, &indent) };
                    pieces.push(Piece::New(format!("{comma}{gap}{key}{value}")));
                }
            }
        }
        match old.last() {
            _ if members.is_empty() => {}
            Some(last) => pieces.push(Piece::Kept(last.end..close)),
            None if text[open..close].trim().is_empty() => {
                pieces.push(Piece::New(format!("{}{outer}", newline(text))))
            }
            None => pieces.push(Piece::Kept(open..close)),
        }
        pieces.push(Piece::Kept(close..at.range.end));
        Some(Self { at, pieces })
    }
}

/// `text` with the splices of one file applied. Of two at one place, the first wins.
pub fn apply(text: &str, file: usize, splices: &[&Splice]) -> String {
    let mut ordered: Vec<&Splice> = splices.iter().copied().filter(|splice| splice.at.file == file).collect();
    ordered.sort_by_key(|splice| (splice.at.range.start, std::cmp::Reverse(splice.at.range.end)));
    ordered.dedup_by_key(|splice| splice.at.range.clone());
    let mut out = String::new();
    copy(text, 0..text.len(), &ordered, &mut out);
    out
}

fn copy(text: &str, range: Range<usize>, splices: &[&Splice], out: &mut String) {
    let mut position = range.start;
    for (index, splice) in splices.iter().enumerate() {
        if splice.at.range.start < position || splice.at.range.end > range.end {
            continue;
        }
        out.push_str(&text[position..splice.at.range.start]);
        for piece in &splice.pieces {
            match piece {
                Piece::New(new) => out.push_str(new),
                Piece::Kept(kept) => copy(text, kept.clone(), &splices[index + 1..], out),
            }
        }
        position = splice.at.range.end;
    }
    out.push_str(&text[position..range.end]);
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

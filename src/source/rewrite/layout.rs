//! Changes to HCL and Bicep text, in the file's own indentation and line ends. New text is indented by two spaces.

use std::ops::Range;

/// A member of a list, an object or a block after a change.
#[derive(Clone)]
pub enum Member {
    /// By its place among the old ones. It may be given more than once.
    Kept(usize),
    New(String),
}

/// What stands between members that have lines of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Between {
    Nothing,
    Commas,
    BlankLines,
}

fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// Just past the end of the line.
fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |end| offset + end + 1)
}

fn leading_space(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn indent_at(text: &str, offset: usize) -> &str {
    leading_space(&text[line_start(text, offset)..])
}

fn is_comment(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('#') || line.starts_with("//") || (line.starts_with("/*") && line.ends_with("*/"))
}

fn indent_unit(text: &str) -> &str {
    let after_opening = text.lines().zip(text.lines().skip(1)).filter(|(line, next)| {
        line.trim_end().ends_with(['{', '[']) && !is_comment(line) && !next.trim().is_empty()
    });
    after_opening
        .filter_map(|(line, next)| leading_space(next).strip_prefix(leading_space(line)))
        .find(|unit| !unit.is_empty())
        .unwrap_or("  ")
}

/// With each line but the first at `indent`.
fn laid_out(text: &str, new: &str, indent: &str) -> String {
    let line = |(number, line): (usize, &str)| match line.trim_start() {
        content if number == 0 || content.is_empty() => content.to_owned(),
        content => format!("{indent}{}{content}", indent_unit(text).repeat((line.len() - content.len()) / 2)),
    };
    new.lines().enumerate().map(line).collect::<Vec<_>>().join(newline(text))
}

fn spliced(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

pub fn replaced(text: &str, range: &Range<usize>, new: &str) -> String {
    spliced(text, range.clone(), &laid_out(text, new, indent_at(text, range.start)))
}

/// As `terraform fmt` would have it below `above`, where that can be done without moving other lines.
fn aligned(new: &str, above: &str) -> String {
    let column = above.trim_start().split_once(" = ").filter(|(name, value)| {
        !name.trim_end().contains(' ') && !value.trim_end().ends_with(['{', '[', '('])
    });
    match (new.split_once(" = ").filter(|_| !new.contains('\n')), column) {
        (Some((name, value)), Some((longest, _))) => {
            format!("{name:width$} = {value}", width = longest.len())
        }
        _ => new.to_owned(),
    }
}

/// Adds a last member to brackets or to a block. An empty range stands for the whole file.
pub fn appended(text: &str, container: &Range<usize>, new: &str, between: Between) -> String {
    let end = newline(text);
    let gap = |above: &str| {
        if between == Between::BlankLines && !above.trim().is_empty() && !above.trim_end().ends_with('{') {
            end
        } else {
            ""
        }
    };
    if container.is_empty() {
        let above = text.lines().next_back().unwrap_or_default();
        let unfinished = if text.is_empty() || text.ends_with('\n') { "" } else { end };
        return format!("{text}{unfinished}{}{}{end}", gap(above), laid_out(text, &aligned(new, above), ""));
    }
    let close = container.end - 1;
    let (start, outer) = (line_start(text, close), indent_at(text, close));
    let inner = format!("{outer}{}", indent_unit(text));
    if start + outer.len() == close {
        let above = text[..start].lines().next_back().unwrap_or_default();
        let comma = if between == Between::Commas || above.trim_end().ends_with(',') { "," } else { "" };
        return spliced(
            text,
            start..start,
            &format!("{}{inner}{}{comma}{end}", gap(above), laid_out(text, &aligned(new, above), &inner)),
        );
    }
    let open = container.start + text[container.clone()].find(['{', '[']).unwrap_or(0);
    let held = text[open + 1..close].trim();
    if open == container.start && !new.contains('\n') {
        let last = open + 1 + text[open + 1..close].trim_end().len();
        let comma = if held.is_empty() {
            ""
        } else if held.ends_with(',') {
            " "
        } else {
            ", "
        };
        return spliced(text, last..last, &format!("{comma}{new}"));
    }
    let lines: String = [held, &laid_out(text, new, &inner)]
        .iter()
        .filter(|line| !line.is_empty())
        .map(|line| format!("{inner}{line}{end}"))
        .collect();
    spliced(text, open + 1..close, &format!("{end}{lines}{outer}"))
}

/// A member that has its lines to itself, with the comments above it and beside it.
struct Extent {
    lines: Range<usize>,
    /// After the member and any comma.
    tail: usize,
}

fn extent(text: &str, member: &Range<usize>) -> Option<Extent> {
    let (mut start, end) = (line_start(text, member.start), line_end(text, member.end));
    let after = &text[member.end..end];
    let tail = after.trim_start_matches([' ', '\t']).strip_prefix(',').unwrap_or(after);
    if !text[start..member.start].trim().is_empty() || !(tail.trim().is_empty() || is_comment(tail)) {
        return None;
    }
    while start > 0 && is_comment(&text[line_start(text, start - 1)..start]) {
        start = line_start(text, start - 1);
    }
    Some(Extent { lines: start..end, tail: end - tail.len() })
}

/// Puts `members` where the `old` ones stand, which are in the order of the text. All between them stays.
pub fn arranged(text: &str, old: &[Range<usize>], members: &[Member], between: Between) -> String {
    let Some(extents) = old.iter().map(|member| extent(text, member)).collect::<Option<Vec<Extent>>>() else {
        return arranged_in_line(text, old, members);
    };
    let has_comma = |index: usize| text[old[index].end..extents[index].tail].contains(',');
    let uses_commas = between == Between::Commas || has_comma(0);
    let (end, indent) = (newline(text), indent_at(text, old[0].start));
    let mut left = members.len();
    let mut written = |member: &Member| {
        left -= 1;
        let comma = if uses_commas && (left > 0 || has_comma(old.len() - 1)) { "," } else { "" };
        match member {
            Member::Kept(index) => {
                let Extent { lines, tail } = &extents[*index];
                let unfinished = if left > 0 && !text[..lines.end].ends_with('\n') { end } else { "" };
                [&text[lines.start..old[*index].end], comma, &text[*tail..lines.end], unfinished].concat()
            }
            Member::New(new) => format!("{indent}{}{comma}{end}", laid_out(text, new, indent)),
        }
    };
    let stand_apart = extents
        .get(1)
        .map_or(between == Between::BlankLines, |second| second.lines.start > extents[0].lines.end);
    let (mut out, mut done) = (String::new(), 0);
    for (extent, group) in extents.iter().zip(groups(old.len(), members)) {
        out += &text[done.min(extent.lines.start)..extent.lines.start];
        done = extent.lines.end;
        out += &group.iter().map(|member| written(member)).collect::<Vec<_>>().join(if stand_apart {
            end
        } else {
            ""
        });
        // One that goes takes a blank line with it.
        if group.is_empty() && out.ends_with(&end.repeat(2)) {
            out.truncate(out.len() - end.len());
        } else if group.is_empty()
            && text[done..].starts_with(end)
            && (out.is_empty() || out.trim_end().ends_with(['{', '[']))
        {
            done += end.len();
        }
    }
    out + &text[done..]
}

/// For each old place, what now stands there. Those that are kept fill the places that remain, and new ones follow their neighbours.
fn groups(places: usize, members: &[Member]) -> Vec<Vec<&Member>> {
    let is_kept =
        |place: &usize| members.iter().any(|member| matches!(member, Member::Kept(index) if index == place));
    let mut remaining = (0..places).filter(is_kept).peekable();
    let (mut groups, mut seen, mut place) =
        (vec![Vec::new(); places], Vec::new(), remaining.peek().copied().unwrap_or(0));
    for member in members {
        if let Member::Kept(index) = member
            && !seen.contains(index)
        {
            seen.push(*index);
            place = remaining.next().unwrap_or(place);
        }
        groups[place].push(member);
    }
    groups
}

fn arranged_in_line(text: &str, old: &[Range<usize>], members: &[Member]) -> String {
    let mut range = old[0].start..old[old.len() - 1].end;
    if members.is_empty() {
        let (before, after) = (text[..range.start].trim_end(), text[range.end..].trim_start());
        match after.strip_prefix(',') {
            Some(rest) => range.end = text.len() - rest.trim_start_matches(' ').len(),
            None => range.start = before.strip_suffix(',').map_or(range.start, str::len),
        }
    }
    let mut out = String::new();
    for (place, member) in members.iter().enumerate() {
        if place > 0 {
            out += old.get(place).map_or(", ", |next| &text[old[place - 1].end..next.start]);
        }
        out += &match member {
            Member::Kept(index) => text[old[*index].clone()].to_owned(),
            Member::New(new) => laid_out(text, new, indent_at(text, range.start)),
        };
    }
    spliced(text, range, &out)
}

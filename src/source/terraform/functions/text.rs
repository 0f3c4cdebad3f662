//! The functions on strings.

use regex_lite::{Captures, Regex};
use serde_json::Value;

use super::{Answer, Failure, LONGEST, given};
use crate::source::files::{folder_of, name_of};
use crate::source::json::{self, Node};
use crate::source::terraform::terragrunt::ABSOLUTE;
use crate::source::terraform::values::{boolean, joined};
use crate::source::yaml::{self, Dialect};

/// Matching takes time in proportion to the pattern times the text.
const LONGEST_MATCHED: usize = 2000;

pub fn join(glue: &Node, list: &Node) -> Option<Node> {
    let fits = list.is_list() && glue.weight.saturating_mul(list.items().len()) < LONGEST;
    let parts = list.items().iter().flat_map(|item| [glue.clone(), item.clone()]).skip(1);
    fits.then(|| joined(&parts.collect::<Vec<_>>()))
}

/// The verbs `%s`, `%v`, `%d`, `%t` and `%f`, with a width and a precision.
pub fn format(pattern: &str, arguments: &[Node]) -> Answer {
    let (mut parts, mut rest, mut unused) = (Vec::new(), pattern, arguments.iter());
    while let Some((before, after)) = rest.split_once('%') {
        let length = given(after.find(|c: char| !c.is_ascii_digit() && c != '.'))?;
        let (size, verb) = (&after[..length], given(after[length..].chars().next())?);
        rest = &after[length + verb.len_utf8()..];
        parts.push(Node::text(before));
        if verb == '%' {
            parts.push(Node::text("%"));
            continue;
        }
        let argument = given(unused.next())?;
        let (width, precision) = size.split_once('.').unwrap_or((size, "6"));
        let text = match verb {
            's' | 'v' | 't' | 'd'
                if size.is_empty()
                    && (verb != 'd' || argument.cause().is_some())
                    && argument.children().next().is_none() =>
            {
                parts.push(argument.clone());
                continue;
            }
            's' if !size.contains('.') => given(argument.scalar())?,
            'd' => given(argument.integer())?.to_string(),
            'f' => format!(
                "{:.*}",
                precision.parse::<u8>().or(Err(Failure::Unsupported))?.into(),
                given(argument.number())?
            ),
            _ => return Err(Failure::Unsupported),
        };
        let fill = if width.starts_with('0') { "0" } else { " " };
        let padding =
            fill.repeat(usize::from(width.parse::<u8>().unwrap_or(0)).saturating_sub(text.chars().count()));
        parts.push(Node::text(padding + &text).made_from(std::slice::from_ref(argument)));
    }
    parts.push(Node::text(rest));
    Ok(joined(&parts))
}

fn pattern(pattern: &str, text: &str) -> Result<Regex, Failure> {
    Regex::new(pattern)
        .ok()
        .filter(|_| pattern.len().max(text.len()) <= LONGEST_MATCHED)
        .ok_or(Failure::Unsupported)
}

/// The whole match if there are no groups, and otherwise a list or a map of them.
fn captured(regex: &Regex, captures: &Captures) -> Node {
    let group =
        |index: usize| captures.get(index).map_or_else(Node::null, |found| Node::text(found.as_str()));
    let named: Vec<(&str, Node)> =
        regex.capture_names().enumerate().filter_map(|(index, name)| Some((name?, group(index)))).collect();
    match captures.len() {
        1 => group(0),
        count if named.is_empty() => Node::list((1..count).map(group)),
        _ => Node::object(named),
    }
}

pub fn call(name: &str, arguments: &[Node]) -> Answer {
    let at = |index: usize| given(arguments.get(index).and_then(Node::scalar));
    let whole = |index: usize| given(arguments.get(index).and_then(Node::integer));
    Ok(Node::text(match name {
        "lower" => at(0)?.to_lowercase(),
        "upper" => at(0)?.to_uppercase(),
        "title" => at(0)?
            .split_inclusive(|c: char| !c.is_alphanumeric() && c != '_')
            .map(crate::words::capitalised)
            .collect(),
        "trimspace" => at(0)?.trim().to_owned(),
        "chomp" => at(0)?.trim_end_matches(['\r', '\n']).to_owned(),
        "trim" => {
            at(0)?.trim_matches(&at(1)?.chars().take(LONGEST_MATCHED).collect::<Vec<_>>()[..]).to_owned()
        }
        "trimprefix" => at(0)?.strip_prefix(&at(1)?).map_or(at(0)?, str::to_owned),
        "trimsuffix" => at(0)?.strip_suffix(&at(1)?).map_or(at(0)?, str::to_owned),
        "basename" => match name_of(at(0)?.trim_end_matches('/')) {
            // The name of the folder that paths start from is not known.
            last if last == ".." || last == name_of(ABSOLUTE) => return Err(Failure::Unsupported),
            last => last.to_owned(),
        },
        "dirname" => match folder_of(&at(0)?) {
            "" => ".".to_owned(),
            folder => folder.to_owned(),
        },
        "startswith" => return Ok(boolean(at(0)?.starts_with(&at(1)?))),
        "endswith" => return Ok(boolean(at(0)?.ends_with(&at(1)?))),
        "strcontains" => return Ok(boolean(at(0)?.contains(&at(1)?))),
        "split" if at(0)?.is_empty() => return Ok(Node::list(at(1)?.chars().map(Node::text))),
        "split" => {
            return Ok(Node::list(at(1)?.split(&at(0)?).map(|piece| Node::text(piece).made_from(arguments))));
        }
        "substr" => {
            let (text, offset) = (at(0)?, whole(1)?);
            let start = if offset < 0 { text.chars().count() as i64 + offset } else { offset };
            text.chars()
                .skip(start.max(0) as usize)
                .take(usize::try_from(whole(2)?).unwrap_or(usize::MAX))
                .collect()
        }
        "replace" => {
            let (text, old, new) = (at(0)?, at(1)?, at(2)?);
            if (text.len() + 1).saturating_mul(new.len()) > 16 * LONGEST {
                return Err(Failure::Unsupported);
            }
            match old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
                Some(inner) if new.len() <= LONGEST_MATCHED => {
                    pattern(inner, &text)?.replace_all(&text, new).into_owned()
                }
                Some(_) => return Err(Failure::Unsupported),
                None => text.replace(&old, &new),
            }
        }
        "regex" | "regexall" => {
            let text = at(1)?;
            let regex = pattern(&at(0)?, &text)?;
            let mut all = regex.captures_iter(&text).map(|captures| captured(&regex, &captures));
            return if name == "regex" { given(all.next()) } else { Ok(Node::list(all)) };
        }
        "format" => return format(&at(0)?, &arguments[1..]),
        "formatlist" => {
            let (pattern, rest) = (at(0)?, &arguments[1..]);
            let count = rest.iter().find(|argument| argument.is_list()).map_or(1, |list| list.items().len());
            let weight: usize =
                arguments.iter().filter(|argument| !argument.is_list()).map(|argument| argument.weight).sum();
            if weight.saturating_mul(count) > LONGEST {
                return Err(Failure::Unsupported);
            }
            let item = |argument: &Node, index: usize| {
                if argument.is_list() { argument.items().get(index).cloned() } else { Some(argument.clone()) }
            };
            let row = |index| {
                format(
                    &pattern,
                    &given(rest.iter().map(|argument| item(argument, index)).collect::<Option<Vec<_>>>())?,
                )
            };
            return (0..count).map(row).collect::<Result<Vec<_>, _>>().map(Node::list);
        }
        "jsonencode" => {
            let mut value: Value = given(arguments.first())?.to_value();
            value.sort_all_objects();
            value.to_string()
        }
        "jsondecode" => return given(json::parse(&at(0)?, 0).ok()).map(|value| value.detached()),
        "yamldecode" => {
            return given(yaml::parse(&at(0)?, 0, Dialect::Terraform).ok()).map(|value| value.detached());
        }
        _ => return Err(Failure::Unsupported),
    }))
}

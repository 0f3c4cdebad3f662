//! The ways in which one amendment could be made, the most specific first.

use std::ops::Range;

use serde_json::{Value, json};

use super::JsonSpelling;
use super::amendment::{Amendment, Change, Item, Turn, agrees, as_text, follow, plain};
use super::layout::{self, Between, Member};
use super::spelling::{Speller, Syntax};
use crate::message::Remark;
use crate::source::files::Files;
use crate::source::json::{self, Location, Node, splice};
use crate::source::lineage::Vacancy;
use crate::time::duration;
use crate::words;

pub struct Way {
    pub at: Location,
    /// All of the file afterwards.
    pub text: String,
    pub remark: Option<Remark>,
}

/// Gives a variable or parameter a value: at `written` if it has one there, and otherwise at `opening`.
pub fn given(opening: &Vacancy, written: Option<&Location>, value: &Value, files: &Files) -> Option<Way> {
    let finder = Finder { root: &Node::null(), files, json_spelling: &|_, text| text.to_owned() };
    match written {
        Some(at) => finder.replaced(at, value),
        None => finder.opened(opening, value),
    }
}

/// `root` is the policy's resource. With `may_copy`, a new item of a loop's list starts as a copy of its neighbour.
pub fn of(
    amendment: &Amendment,
    root: &Node,
    files: &Files,
    json_spelling: JsonSpelling,
    may_copy: bool,
) -> Vec<Way> {
    let finder = Finder { root, files, json_spelling };
    let Some((last, outer)) = amendment.path.split_last() else { return Vec::new() };
    let (parent, node) = (follow(root, outer), follow(root, &amendment.path));
    let key = if let Turn::Key(key) = last { key.as_str() } else { "" };
    let ways = match (&amendment.change, node) {
        (Change::Arrange(items), Some(list)) => {
            let as_loop = finder.arranged_loop(list, items, may_copy);
            let copied = finder.arranged_list(list, &copies(items, list)).filter(|_| may_copy);
            vec![
                as_loop,
                finder.arranged_blocks(parent, key, list, items),
                finder.arranged_list(list, items),
                copied,
            ]
        }
        (Change::Set(Value::Null), Some(node)) => {
            let removed = node.round().map_or_else(
                || finder.removed(parent, key),
                |round| finder.removed_child(&round.collection, round.index),
            );
            [removed].into_iter().chain(finder.replacements(node, &Value::Null)).collect()
        }
        (Change::Set(value), Some(node)) => {
            let merged =
                value.as_array().and_then(|wanted| finder.arranged_list(node, &kept_in_order(node, wanted)));
            [merged].into_iter().chain(finder.replacements(node, value)).collect()
        }
        (Change::Set(value), None) => {
            vec![parent.and_then(|parent| finder.added(parent.literal.as_ref()?, key, value, true))]
        }
        (Change::Arrange(_), None) => Vec::new(),
    };
    ways.into_iter().flatten().collect()
}

/// Those that a list of single values keeps stay where they are, and the new ones follow.
fn kept_in_order(list: &Node, wanted: &[Value]) -> Vec<Item> {
    let old: Vec<Value> = list.items().iter().map(plain).collect();
    let kept = (0..old.len()).filter(|index| wanted.iter().any(|wanted| agrees(&old[*index], wanted)));
    let new = wanted.iter().filter(|wanted| !old.iter().any(|old| agrees(old, wanted)));
    kept.map(Item::Kept).chain(new.cloned().map(Item::New)).collect()
}

/// With each new item as a copy of the old one that is most like it.
fn copies(items: &[Item], list: &Node) -> Vec<Item> {
    fn likeness(old: &Value, new: &Value) -> usize {
        match new {
            Value::Object(members) => members.iter().map(|(key, member)| likeness(&old[key], member)).sum(),
            Value::Array(items) => {
                items.iter().enumerate().map(|(index, item)| likeness(&old[index], item)).sum()
            }
            _ => agrees(old, new).into(),
        }
    }
    let likest = |new: &Value| {
        (0..list.items().len()).max_by_key(|index| likeness(&plain(&list.items()[*index]), new))
    };
    items
        .iter()
        .map(|item| {
            if let Item::New(new) = item {
                likest(new).map_or(item.clone(), Item::Kept)
            } else {
                item.clone()
            }
        })
        .collect()
}

/// A number stays a number and a string a string, as the file has them.
fn retyped(value: &Value, is_text: bool) -> Value {
    match value {
        Value::Number(_) | Value::Bool(_) if is_text => value.to_string().into(),
        Value::String(digits) if !is_text => digits.parse::<i64>().map_or(value.clone(), Value::from),
        _ => value.clone(),
    }
}

/// What `part` must become for the text that it stands in to become `new`, as 5 in `PT5M`.
fn part_of(new: &Value, old: &str, part: &str) -> Vec<Value> {
    let new = as_text(new);
    let in_minutes = duration::parse(&new)
        .filter(|seconds| new.starts_with('P') && seconds % 60 == 0)
        .map(|seconds| format!("PT{}M", seconds / 60));
    let frames = old
        .match_indices(part)
        .filter(|_| !part.is_empty())
        .take(3)
        .map(|(at, _)| (&old[..at], &old[at + part.len()..]));
    let spellings: Vec<String> = [new].into_iter().chain(in_minutes).collect();
    let within = |(before, after): (&str, &str)| {
        spellings.iter().find_map(|new| Some(Value::from(new.strip_prefix(before)?.strip_suffix(after)?)))
    };
    frames.filter_map(within).collect()
}

/// What `phrase` must become for the word that is cut from it to become `new`, as 75 in `CPU > 75 avg 5m`.
fn with_word(new: &Value, old: &str, phrase: &str) -> Vec<Value> {
    let is_edge = |next: Option<char>| next.is_none_or(|c| !c.is_alphanumeric() && c != '.');
    let is_word = |at: &usize| {
        is_edge(phrase[..*at].chars().next_back()) && is_edge(phrase[at + old.len()..].chars().next())
    };
    let words = phrase
        .match_indices(old)
        .map(|(at, _)| at)
        .filter(is_word)
        .filter(|_| !old.is_empty() && phrase != old)
        .take(3);
    words.map(|at| [&phrase[..at], &as_text(new), &phrase[at + old.len()..]].concat().into()).collect()
}

struct Finder<'a> {
    root: &'a Node,
    files: &'a Files,
    json_spelling: JsonSpelling<'a>,
}

impl Finder<'_> {
    fn speller(&self, at: &Location) -> Speller<'_> {
        Speller::of(at.file, self.root, self.files, self.json_spelling)
    }

    fn way(&self, at: &Location, change: impl FnOnce(&str, &Speller) -> Option<String>) -> Option<Way> {
        let text = change(&self.files.get(at.file).file.text, &self.speller(at))?;
        Some(Way { at: at.clone(), text, remark: None })
    }

    /// At the value's source, then at what it is computed from, and then at each expression on the way to its use.
    fn replacements(&self, node: &Node, value: &Value) -> Vec<Option<Way>> {
        let at_source = |node: &Node, value: &Value| {
            let is_text =
                |at: &Location| node.scalar().map(|_| self.files.text_at(at).starts_with(['"', '\'']));
            let opened =
                node.opening().filter(|_| !value.is_null()).and_then(|opening| self.opened(opening, value));
            [
                opened,
                node.literal.as_ref().and_then(|at| {
                    self.replaced(at, &is_text(at).map_or(value.clone(), |is_text| retyped(value, is_text)))
                }),
            ]
        };
        let mut ways = Vec::from(at_source(node, value));
        for input in node.inputs().iter().filter(|_| node.literal.is_none()) {
            let parts = node.scalar().zip(input.scalar()).map_or(Vec::new(), |(old, part)| {
                [part_of(value, &old, &part), with_word(value, &old, &part)].concat()
            });
            ways.extend(parts.iter().flat_map(|part| at_source(input, part)));
        }
        for at in node.via.iter().rev() {
            let (expression, position) =
                (words::without_addresses(self.files.text_at(at).trim_matches('"')), self.files.position(at));
            let is_secret = position.line.is_some_and(|line| self.files.get(at.file).is_secret(line));
            let remark = Remark::ExpressionReplaced {
                expression: if is_secret { "…".to_owned() } else { expression },
                at: position,
            };
            // Further in than its use, it may have to be of a declared type, which reading the files again tells.
            let is_text = node.str().is_some();
            let mut values = if Some(at) == node.written() {
                vec![value.clone()]
            } else {
                vec![retyped(value, is_text), retyped(value, !is_text)]
            };
            values.dedup();
            ways.extend(values.iter().map(|value| {
                self.replaced(at, value).map(|way| Way { remark: Some(remark.clone()), ..way })
            }));
        }
        ways
    }

    fn replaced(&self, at: &Location, value: &Value) -> Option<Way> {
        let change = |text: &str, speller: &Speller| match speller.syntax {
            Syntax::Json => Some(splice::replaced(text, &at.range, &speller.json(value)?)),
            _ => Some(layout::replaced(text, &at.range, &speller.value(value)?)),
        };
        self.way(at, change).filter(|_| !at.range.is_empty())
    }

    fn opened(&self, opening: &Vacancy, value: &Value) -> Option<Way> {
        let value = retyped(value, opening.is_text);
        let value = if opening.is_wrapped { json!({ "value": value }) } else { value };
        self.added(&opening.container, &opening.key, &value, false)
    }

    /// With `may_be_blocks`, a list of objects in a block is written as blocks.
    fn added(&self, container: &Location, key: &str, value: &Value, may_be_blocks: bool) -> Option<Way> {
        self.way(container, |text, speller| {
            if speller.syntax == Syntax::Json {
                let object = json_at(text, container)?;
                let others = (0..object.entries().len())
                    .filter(|index| !object.entries()[*index].key.eq_ignore_ascii_case(key));
                let new = splice::Member::New(Some(key.to_owned()), speller.json(value)?);
                return in_json(
                    text,
                    &object,
                    &others.map(splice::Member::Kept).chain([new]).collect::<Vec<_>>(),
                );
            }
            let is_body = !text[container.range.clone()].starts_with('{');
            let new =
                speller.member(key, value, is_body && (may_be_blocks || speller.syntax == Syntax::Bicep))?;
            let between = if speller.syntax == Syntax::Hcl && new.ends_with("\n}") {
                Between::BlankLines
            } else {
                Between::Nothing
            };
            Some(layout::appended(text, &container.range, &new, between))
        })
    }

    fn removed(&self, parent: Option<&Node>, key: &str) -> Option<Way> {
        let node = follow(parent?, &[Turn::Key(key.to_owned())])?;
        let index = parent?.entries().iter().position(|entry| std::ptr::eq(&entry.value, node))?;
        let way = self.removed_child(parent?, index)?;
        Some(Way { remark: key.contains('.').then(|| Remark::ResourceRemoved(key.to_owned())), ..way })
    }

    fn removed_child(&self, container: &Node, index: usize) -> Option<Way> {
        let whole = container.literal.as_ref()?;
        let written = container.children().nth(index)?.written()?;
        // A resource's place includes its head, but for one in JSON.
        let has_key = !whole.range.is_empty() || self.speller(written).syntax == Syntax::Json;
        let key = container.entries().get(index).filter(|_| has_key);
        let at = Location {
            file: written.file,
            range: key.map_or(written.range.start, |entry| entry.key_start)..written.range.end,
        };
        if !whole.range.is_empty() && !is_inside(&at, whole) {
            return None;
        }
        self.way(&at, |text, speller| match speller.syntax {
            Syntax::Json => in_json(
                text,
                container,
                &(0..container.children().count())
                    .filter(|other| *other != index)
                    .map(splice::Member::Kept)
                    .collect::<Vec<_>>(),
            ),
            _ => Some(layout::arranged(text, std::slice::from_ref(&at.range), &[], Between::Nothing)),
        })
    }

    /// A list that is written between brackets.
    fn arranged_list(&self, list: &Node, items: &[Item]) -> Option<Way> {
        let whole = list.literal.as_ref().filter(|_| list.is_list())?;
        self.way(whole, |text, speller| {
            if speller.syntax == Syntax::Json {
                let member = |item: &Item| match item {
                    Item::Kept(index) => Some(splice::Member::Kept(*index)),
                    Item::New(value) => Some(splice::Member::New(None, speller.json(value)?)),
                };
                return in_json(text, list, &items.iter().map(member).collect::<Option<Vec<_>>>()?);
            }
            let old = list
                .items()
                .iter()
                .map(|item| Some(item.written().filter(|at| is_inside(at, whole))?.range.clone()));
            let member = |item: &Item| match item {
                Item::Kept(index) => Some(Member::Kept(*index)),
                Item::New(value) => speller.value(value).map(Member::New),
            };
            let between = if speller.syntax == Syntax::Hcl { Between::Commas } else { Between::Nothing };
            arranged(
                text,
                whole,
                old.collect::<Option<_>>()?,
                items.iter().map(member).collect::<Option<_>>()?,
                between,
            )
        })
    }

    /// Blocks that one `dynamic` makes, by way of the list or map that it goes through.
    fn arranged_loop(&self, list: &Node, items: &[Item], may_copy: bool) -> Option<Way> {
        let is_gone =
            |index: &usize| !items.iter().any(|item| matches!(item, Item::Kept(kept) if kept == index));
        let gone: Vec<usize> = (0..list.items().len()).filter(is_gone).collect();
        if let [only] = gone[..]
            && items.len() + 1 == list.items().len()
            && let Some(way) = list.items()[only]
                .round()
                .and_then(|round| self.removed_child(&round.collection, round.index))
        {
            return Some(way);
        }
        let first = list.items().iter().find_map(Node::round)?;
        let items = if may_copy { copies(items, list) } else { items.to_vec() };
        let mut inner = Vec::new();
        for item in items {
            let Item::Kept(index) = item else { return None };
            inner.extend(
                list.items()[index]
                    .round()
                    .filter(|round| round.block == first.block)
                    .map(|round| Item::Kept(round.index)),
            );
        }
        self.arranged_list(&first.collection, &inner)
    }

    /// Blocks in a body. All that one `dynamic` makes move together.
    fn arranged_blocks(&self, parent: Option<&Node>, kind: &str, list: &Node, items: &[Item]) -> Option<Way> {
        let whole = parent?.literal.as_ref().filter(|_| list.literal.is_none() && list.via.is_empty())?;
        let block_of = |item: &Node| {
            item.round()
                .map(|round| round.block.clone())
                .or(item.literal.clone())
                .filter(|at| is_inside(at, whole))
        };
        let blocks: Vec<Location> = list.items().iter().map(block_of).collect::<Option<_>>()?;
        if self.speller(whole).syntax == Syntax::Json {
            let text = &self.files.get(whole.file).file.text;
            return self.arranged_list(json_at(text, whole)?.member(kind)?, items);
        }
        let mut old: Vec<Range<usize>> = blocks.iter().map(|at| at.range.clone()).collect();
        old.dedup();
        self.way(whole, |text, speller| {
            let member = |item: &Item| match item {
                Item::Kept(index) => old.iter().position(|range| *range == blocks[*index].range).map(Member::Kept),
                Item::New(value) => speller.block(kind, value).map(Member::New),
            };
            let mut members: Vec<Member> = items.iter().map(member).collect::<Option<_>>()?;
            members.dedup_by(|later, earlier| matches!((later, earlier), (Member::Kept(one), Member::Kept(other)) if one == other));
            arranged(text, whole, old.clone(), members, Between::BlankLines)
        })
    }
}

fn is_inside(inner: &Location, outer: &Location) -> bool {
    inner.file == outer.file
        && outer.range.start < inner.range.start
        && inner.range.start <= inner.range.end
        && inner.range.end < outer.range.end
}

/// `old` need not be in the order of the text, as the items of a set are not.
fn arranged(
    text: &str,
    whole: &Location,
    old: Vec<Range<usize>>,
    members: Vec<Member>,
    between: Between,
) -> Option<String> {
    let mut sorted = old.clone();
    sorted.sort_by_key(|range| range.start);
    if sorted.is_empty() {
        let new = members
            .iter()
            .filter_map(|member| if let Member::New(new) = member { Some(new.as_str()) } else { None })
            .collect::<Vec<_>>();
        let glue = if between == Between::Commas { ", " } else { "\n" };
        return Some(layout::appended(text, &whole.range, &new.join(glue), between));
    }
    if sorted.windows(2).any(|pair| pair[0].end > pair[1].start) {
        return None;
    }
    let in_text = |member| match member {
        Member::Kept(index) => {
            Member::Kept(sorted.iter().position(|range| *range == old[index]).unwrap_or(index))
        }
        new => new,
    };
    Some(layout::arranged(text, &sorted, &members.into_iter().map(in_text).collect::<Vec<_>>(), between))
}

/// The value that is written at `at`, as the file has it.
fn json_at(text: &str, at: &Location) -> Option<Node> {
    let mut node = json::parse(text, at.file).ok()?;
    while !at.range.is_empty() && node.literal.as_ref() != Some(at) {
        let inner = node
            .children()
            .find(|child| child.literal.as_ref().is_some_and(|own| own.range.contains(&at.range.start)))?
            .clone();
        node = inner;
    }
    Some(node)
}

fn in_json(text: &str, container: &Node, members: &[splice::Member]) -> Option<String> {
    let at = container.literal.as_ref()?;
    let written =
        json_at(text, at).filter(|written| written.children().count() == container.children().count())?;
    splice::rearranged(text, &written, members)
}

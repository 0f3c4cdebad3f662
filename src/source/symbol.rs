//! Values that cannot be worked out here. Each is named, so that it can be shown and compared.

use super::json::{Kind, Node};
use crate::finding::unresolved::Cause;
use crate::message::{Expected, Flaw};

/// A name stands in text as a template's parameter would, so that every export can ask for it.
const OPEN: &str = "⟦parameters('";
const CLOSE: &str = "')⟧";
const LONGEST_NAME: usize = 120;

pub fn marked(name: &str) -> String {
    let mut plain = name.replace(['\'', '⟦', '⟧', '‹', '›'], "");
    if plain.len() > LONGEST_NAME {
        let digest = crate::checksum::of(plain.as_bytes());
        plain = format!("{}…{digest:08x}", &plain[..plain.floor_char_boundary(LONGEST_NAME / 2)]);
    }
    format!("{OPEN}{plain}{CLOSE}")
}

/// With each name between ‹ and ›.
pub fn readable(text: &str) -> String {
    let mut parts = text.split(OPEN);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| text + "‹" + &part.replacen(CLOSE, "›", 1))
}

pub fn is_in(readable: &str) -> bool {
    readable.find('‹').is_some_and(|open| readable[open..].contains('›'))
}

/// A single value as readable text.
pub fn shown(value: &Node) -> Option<String> {
    match &*value.kind {
        Kind::Unknown { expression, .. } => Some(readable(expression)),
        _ => value.scalar(),
    }
}

pub fn unknown(name: &str, cause: Cause) -> Node {
    Node::new(Kind::Unknown { expression: marked(name), cause })
}

/// What only a deployment knows.
pub fn deployed(name: &str) -> Node {
    unknown(name, Cause::Deployment { expression: readable(&marked(name)).replace(['‹', '›'], "") })
}

/// A variable or parameter that has no value.
pub fn missing(name: &str) -> Node {
    unknown(name, Cause::Parameter { name: name.to_owned() })
}

pub fn invalid(found: &str, flaw: Flaw) -> Node {
    let cause = Cause::invalid(found, Expected::Workable(flaw));
    Node::new(Kind::Unknown { expression: "⟦invalid()⟧".to_owned(), cause })
}

/// As it would stand in the name of an unknown value.
pub fn code(value: &Node) -> String {
    match &*value.kind {
        Kind::Unknown { expression, .. } => readable(expression).replace(['‹', '›'], ""),
        _ => readable(&value.to_value().to_string()),
    }
}

/// What a loop over an unknown collection gives. `round` works out one round for an item that is unknown too. The
/// name of the result holds that, so that a change to the loop's body shows in a comparison.
pub fn looped(collection: &Node, round: impl FnOnce(Node) -> Node) -> Node {
    match collection.cause() {
        Some(Cause::Invalid { .. }) => Node { via: Vec::new(), ..collection.clone() },
        Some(cause) => {
            let made = round(unknown(&format!("each of {}", code(collection)), cause.clone()));
            unknown(&format!("for each of {}: {}", code(collection), code(&made)), cause.clone())
        }
        None => invalid(&code(collection), Flaw::NotACollection),
    }
}

pub fn is_invalid(value: &Node) -> bool {
    matches!(value.cause(), Some(Cause::Invalid { .. }))
}

/// The cause that the user can do most about, among these values, and with `deep` among all that they contain.
pub fn worst_cause(values: &[Node], deep: bool) -> Option<Cause> {
    let causes = values.iter().filter_map(|value| match value.cause() {
        None if deep => worst_cause(&value.children().cloned().collect::<Vec<_>>(), true),
        cause => cause.cloned(),
    });
    causes.min_by_key(|cause| {
        (!matches!(cause, Cause::Invalid { .. }), !matches!(cause, Cause::Parameter { .. }))
    })
}

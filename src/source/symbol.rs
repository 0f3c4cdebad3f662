//! Values that cannot be worked out here. Each is named, so that it can be shown and compared.

use super::json::{Kind, Node};
use crate::finding::unresolved::Cause;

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
    text.replace(OPEN, "‹").replace(CLOSE, "›")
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

pub fn invalid(found: &str, why: &str) -> Node {
    let expected = format!("an expression that can be worked out, but {why}");
    let cause = Cause::Invalid { found: found.chars().take(200).collect(), expected };
    Node::new(Kind::Unknown { expression: "⟦invalid()⟧".to_owned(), cause })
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

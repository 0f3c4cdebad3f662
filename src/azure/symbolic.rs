//! Text with parts that only a deployment knows. Such a part is a template expression between `⟦` and `⟧`,
//! so that names and ids stay plain strings everywhere else.

use super::formats::arm::expression;

pub const SUBSCRIPTION: &str = "⟦subscription().subscriptionId⟧";
pub const GROUP: &str = "⟦resourceGroup().name⟧";
pub const LOCATION: &str = "⟦resourceGroup().location⟧";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part<'a> {
    Text(&'a str),
    Expression(&'a str),
}

pub fn mark(expression: &str) -> String {
    format!("⟦{expression}⟧")
}

pub fn parts(text: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut done = 0;
    for (close, _) in text.match_indices('⟧') {
        let Some(open) = text[done..close].rfind('⟦').map(|open| done + open) else { continue };
        let inside = &text[open + '⟦'.len_utf8()..close];
        if inside.contains('(') && expression::parse(inside).is_some() {
            parts.extend([Part::Text(&text[done..open]), Part::Expression(inside)]);
            done = close + '⟧'.len_utf8();
        }
    }
    parts.push(Part::Text(&text[done..]));
    parts.retain(|part| *part != Part::Text(""));
    parts
}

pub fn is_symbolic(text: &str) -> bool {
    parts(text).iter().any(|part| matches!(part, Part::Expression(_)))
}

/// One template expression for the whole text. `rename` rewrites each symbolic part.
pub fn to_expression(text: &str, mut rename: impl FnMut(&str) -> String) -> String {
    let written = parts(text).into_iter().map(|part| match part {
        Part::Text(text) => expression::quote(text),
        Part::Expression(expression) => rename(expression),
    });
    match &written.collect::<Vec<_>>()[..] {
        [] => "''".to_owned(),
        [only] => only.clone(),
        several => format!("concat({})", several.join(", ")),
    }
}

/// The parameter that an expression is nothing more than.
pub fn parameter_in(expression: &str) -> Option<&str> {
    expression.strip_prefix("parameters('")?.strip_suffix("')").filter(|name| !name.contains('\''))
}

/// For people: `‹planName›-setting`.
pub fn readable(text: &str) -> String {
    let shown = parts(text).into_iter().map(|part| match part {
        Part::Text(text) => text.to_owned(),
        Part::Expression(expression) => format!("‹{}›", parameter_in(expression).unwrap_or(expression)),
    });
    shown.collect()
}

/// Stands inputs in for the symbolic parts that a new template has no way to work out.
#[derive(Default)]
pub struct Inputs {
    /// Each input's name, and the expression that it replaces.
    pub all: Vec<(String, String)>,
}

impl Inputs {
    /// `None` for the subscription, the resource group and its location, which every deployment knows.
    pub fn name_for(&mut self, expression: &str, spell: fn(&str) -> String) -> Option<String> {
        if [SUBSCRIPTION, GROUP, LOCATION].contains(&mark(expression).as_str()) {
            return None;
        }
        if let Some((name, _)) = self.all.iter().find(|(_, other)| other == expression) {
            return Some(name.clone());
        }
        let wanted = parameter_in(expression)
            .unwrap_or("deploymentValue")
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let wanted =
            if wanted.starts_with(|c: char| c.is_ascii_alphabetic()) { wanted } else { format!("p{wanted}") };
        let taken = |name: &str| self.all.iter().any(|(other, _)| other.eq_ignore_ascii_case(name));
        let name = crate::names::unused(&spell(&wanted), "", taken);
        self.all.push((name.clone(), expression.to_owned()));
        Some(name)
    }

    pub fn notes(&self) -> Vec<String> {
        let note = |(name, expression): &(String, String)| match parameter_in(expression) {
            Some(_) => format!("Give {name} a value when you deploy."),
            None => format!("Give {name} a value when you deploy. It stands for {expression}."),
        };
        self.all.iter().map(note).collect()
    }
}

/// Undoes [`readable`] on edited text, for the symbolic parts that `original` has.
pub fn from_readable(typed: &str, original: &str) -> String {
    parts(original).into_iter().fold(typed.to_owned(), |text, part| match part {
        Part::Expression(expression) => text.replace(&readable(&mark(expression)), &mark(expression)),
        Part::Text(_) => text,
    })
}

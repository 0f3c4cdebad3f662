//! The syntax of template expressions.

use crate::limits;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Text(String),
    Number(f64),
    Call(String, Vec<Expression>),
    /// `.name` and `[key]` alike, applied in turn.
    Access(Box<Expression>, Vec<Expression>),
}

/// What a JSON string in a template is.
pub enum Content<'a> {
    Text(&'a str),
    Expression(&'a str),
}

pub fn content(text: &str) -> Content<'_> {
    match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(inside) if inside.starts_with('[') => Content::Text(&text[1..]),
        Some(inside) => Content::Expression(inside),
        None => Content::Text(text),
    }
}

/// The JSON string that a template reads back as `text`.
pub fn escape(text: &str) -> String {
    if text.starts_with('[') && text.ends_with(']') { format!("[{text}") } else { text.to_owned() }
}

pub fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

pub fn parse(text: &str) -> Option<Expression> {
    let mut parser = Parser { rest: text };
    parser.expression(0).filter(|_| parser.rest.trim().is_empty())
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn expression(&mut self, depth: usize) -> Option<Expression> {
        if depth > limits::NESTING {
            return None;
        }
        let first = self.operand(depth)?;
        let mut keys = Vec::new();
        loop {
            if self.take('.') {
                keys.push(Expression::Text(self.word(|_| false)?.to_owned()));
            } else if self.take('[') {
                keys.push(self.expression(depth + 1)?);
                self.require(']')?;
            } else {
                return Some(if keys.is_empty() { first } else { Expression::Access(Box::new(first), keys) });
            }
        }
    }

    fn operand(&mut self, depth: usize) -> Option<Expression> {
        if self.take('\'') {
            return self.text();
        }
        let word = self.word(|c| matches!(c, '.' | '-'))?;
        if word.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            return word.parse().ok().map(Expression::Number);
        }
        self.require('(')?;
        let mut arguments = Vec::new();
        while !self.take(')') {
            if !arguments.is_empty() {
                self.require(',')?;
            }
            arguments.push(self.expression(depth + 1)?);
        }
        Some(Expression::Call(word.to_owned(), arguments))
    }

    fn text(&mut self) -> Option<Expression> {
        let mut text = String::new();
        loop {
            let (piece, rest) = self.rest.split_once('\'')?;
            text.push_str(piece);
            self.rest = rest.strip_prefix('\'').unwrap_or(rest);
            if !rest.starts_with('\'') {
                return Some(Expression::Text(text));
            }
            text.push('\'');
        }
    }

    fn word(&mut self, also: fn(char) -> bool) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | '$') || also(c)));
        let word;
        (word, self.rest) = text.split_at(end.unwrap_or(text.len()));
        (!word.is_empty()).then_some(word)
    }

    fn take(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, mark: char) -> Option<()> {
        self.take(mark).then_some(())
    }
}

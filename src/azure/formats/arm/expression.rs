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

pub fn parse(text: &str) -> Result<Expression, String> {
    let mut parser = Parser { rest: text };
    let expression = parser.expression(0)?;
    if parser.rest.trim().is_empty() { Ok(expression) } else { Err(parser.expected("the end")) }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn expression(&mut self, depth: usize) -> Result<Expression, String> {
        if depth > limits::NESTING {
            return Err(format!("it is nested deeper than {} levels", limits::NESTING));
        }
        let first = self.operand(depth)?;
        let mut keys = Vec::new();
        loop {
            if self.take('.') {
                keys.push(Expression::Text(
                    self.word(|_| false).ok_or_else(|| self.expected("a name"))?.to_owned(),
                ));
            } else if self.take('[') {
                keys.push(self.expression(depth + 1)?);
                self.require(']')?;
            } else {
                return Ok(if keys.is_empty() { first } else { Expression::Access(Box::new(first), keys) });
            }
        }
    }

    fn operand(&mut self, depth: usize) -> Result<Expression, String> {
        if self.take('\'') {
            return self.text();
        }
        let word = self.word(|c| matches!(c, '.' | '-')).ok_or_else(|| self.expected("a value"))?;
        if word.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            return word.parse().map(Expression::Number).map_err(|_| format!("{word} is not a number"));
        }
        self.require('(')?;
        let mut arguments = Vec::new();
        while !self.take(')') {
            if !arguments.is_empty() {
                self.require(',')?;
            }
            arguments.push(self.expression(depth + 1)?);
        }
        Ok(Expression::Call(word.to_owned(), arguments))
    }

    fn text(&mut self) -> Result<Expression, String> {
        let mut text = String::new();
        loop {
            let (piece, rest) = self.rest.split_once('\'').ok_or("a quote is not closed")?;
            text.push_str(piece);
            self.rest = rest.strip_prefix('\'').unwrap_or(rest);
            if !rest.starts_with('\'') {
                return Ok(Expression::Text(text));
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

    fn require(&mut self, mark: char) -> Result<(), String> {
        if self.take(mark) { Ok(()) } else { Err(self.expected(&format!("“{mark}”"))) }
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("{what} is missing at the end"),
            rest => format!("{what} should come before {}", crate::words::quoted(rest)),
        }
    }
}

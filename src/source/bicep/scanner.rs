//! Moves through Bicep text. A line's end separates things, so it is passed only where that is asked for.

use crate::limits;

/// An offset, and what is wrong there.
pub type Slip = (usize, String);

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
    pub depth: usize,
}

impl<'a> Scanner<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Passes spaces and comments, up to the end of the line.
    pub fn space(&mut self) {
        loop {
            let rest = self.rest();
            self.at += match rest.chars().next() {
                Some(blank @ (' ' | '\t' | '\r' | '\u{feff}')) => blank.len_utf8(),
                _ if rest.starts_with("//") || rest.starts_with('#') => rest.find('\n').unwrap_or(rest.len()),
                _ if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                _ => return,
            };
        }
    }

    pub fn lines(&mut self) {
        while self.take("\n") {}
        self.space();
    }

    pub fn sees(&self, mark: &str) -> bool {
        self.clone().take(mark)
    }

    /// Moves only if the mark comes next.
    pub fn take(&mut self, mark: &str) -> bool {
        let mut ahead = *self;
        ahead.space();
        let is_next = ahead.rest().starts_with(mark);
        if is_next {
            self.at = ahead.at + mark.len();
        }
        is_next
    }

    /// The same, also on a later line.
    pub fn take_further(&mut self, mark: &str) -> bool {
        let mut ahead = *self;
        ahead.lines();
        let is_next = ahead.take(mark);
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn require(&mut self, mark: &str) -> Result<(), Slip> {
        if self.take_further(mark) { Ok(()) } else { Err(self.expected(&format!("“{mark}”"))) }
    }

    pub fn expected(&self, what: &str) -> Slip {
        let mut ahead = *self;
        ahead.space();
        (ahead.at, format!("expected {what}"))
    }

    pub fn word(&mut self) -> Result<&'a str, Slip> {
        self.space();
        let rest = self.rest();
        let word = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())];
        self.at += word.len();
        if word.is_empty() { Err(self.expected("a name")) } else { Ok(word) }
    }

    pub fn take_word(&mut self, wanted: &str) -> bool {
        let mut ahead = *self;
        let is_next = ahead.word() == Ok(wanted);
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn deeper(&mut self) -> Result<(), Slip> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            Err((self.at, format!("it is nested deeper than the limit of {} levels", limits::NESTING)))
        } else {
            Ok(())
        }
    }

    /// Reads items up to `close`, between which stand commas or line ends.
    pub fn items<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, Slip>,
    ) -> Result<Vec<T>, Slip> {
        let mut items = Vec::new();
        while !self.take_further(close) {
            self.lines();
            items.push(item(self)?);
            if !self.take_further(",") && !self.sees("\n") && !self.sees(close) {
                return Err(self.expected(&format!("“{close}”, a comma or a new line")));
            }
        }
        Ok(items)
    }
}

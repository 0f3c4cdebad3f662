//! Parses a file, one declaration at a time.

use std::rc::Rc;

use super::scanner::{Scanner, Slip};
use super::{Broken, Declaration, Deployed, Expression, Form, Program, What};
use crate::message::SyntaxError;

const KEYWORDS: [&str; 15] = [
    "param",
    "var",
    "resource",
    "module",
    "output",
    "type",
    "func",
    "import",
    "using",
    "extends",
    "metadata",
    "targetScope",
    "extension",
    "assert",
    "test",
];
/// Each fault costs a search for its line.
const MOST_BROKEN: usize = 50;

/// Fails only for a file in which little can be made out.
pub fn parse(text: &str) -> Result<Program, SyntaxError> {
    let (mut program, mut scanner) = (Program::default(), Scanner { text, at: 0, depth: 0 });
    loop {
        scanner.lines();
        if scanner.rest().is_empty() {
            return Ok(program);
        }
        let start = scanner;
        let ended = |declarations, scanner: &mut Scanner| {
            scanner.space();
            if scanner.rest().is_empty() || scanner.sees("\n") {
                Ok(declarations)
            } else {
                Err(scanner.expected("the end of the line"))
            }
        };
        match scanner.declaration().and_then(|declarations| ended(declarations, &mut scanner)) {
            Ok(declarations) => program.declarations.extend(declarations.into_iter().map(Rc::new)),
            Err((offset, cause)) if program.broken.len() >= MOST_BROKEN => {
                return Err(SyntaxError::at(text, offset, cause));
            }
            Err((offset, cause)) => {
                let mut head = start;
                head.decorators().ok();
                scanner = Scanner { at: next_declaration(text, head.at), ..start };
                let [keyword, name] = [(); 2].map(|()| head.word().unwrap_or_default().to_owned());
                program.broken.push(Broken {
                    keyword,
                    name,
                    range: start.at..scanner.at,
                    cause: SyntaxError::at(text, offset, cause),
                });
            }
        }
    }
}

/// The next line after `at` that starts like one.
fn next_declaration(text: &str, at: usize) -> usize {
    let starts_one = |line: &str| {
        line.starts_with('@')
            || KEYWORDS
                .iter()
                .any(|keyword| line.strip_prefix(keyword).is_some_and(|rest| rest.starts_with(' ')))
    };
    text[at..]
        .match_indices('\n')
        .map(|(end, _)| at + end + 1)
        .find(|start| starts_one(&text[*start..]))
        .unwrap_or(text.len())
}

impl Scanner<'_> {
    /// An import declares several names, and some statements none.
    pub fn declaration(&mut self) -> Result<Vec<Declaration>, Slip> {
        let (start, depth) = (self.at, self.depth);
        self.deeper()?;
        let decorators = self.decorators()?;
        let keyword = self.word()?;
        let (name, what) = match keyword {
            "import" if !self.sees("'") => return self.import(start),
            "using" if self.sees("'") => ("", What::Using(self.path()?)),
            "extends" => ("", What::Extends(self.path()?)),
            "param" | "var" | "output" | "type" | "func" | "resource" | "module" => {
                let name = self.word()?;
                (name, self.named(keyword)?)
            }
            _ if KEYWORDS.contains(&keyword) => {
                self.balanced(&[])?;
                self.depth = depth;
                return Ok(Vec::new());
            }
            _ => return Err((start, "expected a declaration".to_owned())),
        };
        self.depth = depth;
        Ok(vec![Declaration { name: name.to_owned(), range: start..self.at, decorators, what }])
    }

    fn decorators(&mut self) -> Result<Vec<(String, Option<Expression>)>, Slip> {
        let mut decorators = Vec::new();
        while self.take("@") {
            self.take("sys.");
            let name = self.word()?.to_owned();
            self.require("(")?;
            decorators.push((name, self.items(")", Self::expression)?.into_iter().next()));
            self.lines();
        }
        Ok(decorators)
    }

    fn named(&mut self, keyword: &str) -> Result<What, Slip> {
        match keyword {
            "resource" => return self.deployed().map(What::Resource),
            "module" => return self.deployed().map(What::Module),
            "type" => return self.require("=").and_then(|()| self.balanced(&[])).map(What::Type),
            "func" => {
                self.require("(")?;
                let parameter =
                    |scanner: &mut Self| Ok((scanner.word()?.to_owned(), scanner.balanced(&[",", ")"])?).0);
                let parameters = self.items(")", parameter)?;
                self.balanced(&["=>"])?;
                self.require("=>")?;
                return Ok(What::Function { parameters, body: self.expression()? });
            }
            _ => {}
        }
        let kind = self.balanced(&["="])?;
        let value = if self.take("=") { Some(self.expression()?) } else { None };
        match (keyword, value) {
            ("param", value) => Ok(What::Parameter { kind, value }),
            (_, None) => Err(self.expected("“=”")),
            ("var", Some(value)) => Ok(What::Variable(value)),
            (_, Some(value)) => Ok(What::Output(value)),
        }
    }

    /// Passes text that is not needed as a tree, such as a type. It ends with its line or before one of `ends`.
    fn balanced(&mut self, ends: &[&str]) -> Result<String, Slip> {
        let (mut text, mut open) = (String::new(), 0usize);
        loop {
            self.space();
            let start = self.at;
            let goes_on = |scanner: &Self| text.ends_with('|') || scanner.clone().take_further("|");
            match self.rest().chars().next() {
                None if open > 0 => return Err(self.expected("a closing bracket")),
                None => return Ok(text),
                Some('\n') if open == 0 && !goes_on(self) => return Ok(text),
                _ if open == 0 && ends.iter().any(|end| self.sees(end)) => return Ok(text),
                Some('\n') => {
                    self.lines();
                    continue;
                }
                Some('\'') => drop(self.string()?),
                Some(next) => {
                    open = (open + usize::from("([{".contains(next)))
                        .saturating_sub(")]}".contains(next).into());
                    self.at += next.len_utf8();
                }
            }
            text += &self.text[start..self.at];
        }
    }

    fn path(&mut self) -> Result<String, Slip> {
        let string = self.string()?;
        if let Form::Text(text) = *string.form {
            Ok(text)
        } else {
            Err((string.range.start, "expected plain text".to_owned()))
        }
    }

    fn import(&mut self, start: usize) -> Result<Vec<Declaration>, Slip> {
        let renamed = |scanner: &mut Self| {
            let original = if scanner.sees("'") { scanner.path()? } else { scanner.word()?.to_owned() };
            let name = if scanner.take_word("as") { scanner.word()?.to_owned() } else { original.clone() };
            Ok((name, Some(original)))
        };
        let names = if self.take("*") && self.take_word("as") {
            vec![(self.word()?.to_owned(), None)]
        } else {
            self.require("{")?;
            self.items("}", renamed)?
        };
        self.require("from")?;
        let path = self.path()?;
        self.depth -= 1;
        let declared = |(name, original)| Declaration {
            name,
            range: start..self.at,
            decorators: Vec::new(),
            what: What::Import { path: path.clone(), original },
        };
        Ok(names.into_iter().map(declared).collect())
    }

    fn deployed(&mut self) -> Result<Deployed, Slip> {
        let (source, is_existing) = (self.path()?, self.take_word("existing"));
        self.require("=")?;
        let looped = if self.take_further("[") {
            Some(self.loop_head()?.ok_or_else(|| self.expected("“for”"))?)
        } else {
            None
        };
        self.lines();
        let condition = if self.take_word("if") { Some(self.expression()?) } else { None };
        let mut children = Vec::new();
        let body = self.object(&mut children)?;
        if looped.is_some() {
            self.require("]")?;
        }
        Ok(Deployed { source, is_existing, looped, condition, body, children })
    }
}

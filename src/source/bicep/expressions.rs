//! Parses expressions.

use std::rc::Rc;

use super::scanner::{Scanner, Slip};
use super::{Declaration, Expression, Form, Loop};

/// With their template functions, from the loosest to the tightest. A longer mark comes before its beginning.
const OPERATORS: [&[(&str, &str)]; 7] = [
    &[("??", "coalesce")],
    &[("||", "or")],
    &[("&&", "and")],
    &[("==", "equals"), ("!=", "!equals"), ("=~", "~equals"), ("!~", "!~equals")],
    &[("<=", "lessOrEquals"), (">=", "greaterOrEquals"), ("<", "less"), (">", "greater")],
    &[("+", "add"), ("-", "sub")],
    &[("*", "mul"), ("/", "div"), ("%", "mod")],
];

type Parsed = Result<Expression, Slip>;

impl Scanner<'_> {
    fn since(&self, start: usize, form: Form) -> Expression {
        Expression { range: start..self.at, form: Box::new(form) }
    }

    fn call(&self, start: usize, name: &str, arguments: Vec<Expression>) -> Expression {
        if let Some(negated) = name.strip_prefix('!') {
            return self.call(start, "not", vec![self.call(start, negated, arguments)]);
        }
        if let Some(caseless) = name.strip_prefix('~') {
            return self.call(
                start,
                caseless,
                arguments.into_iter().map(|text| self.call(start, "toLower", vec![text])).collect(),
            );
        }
        self.since(start, Form::Call(name.to_owned(), arguments))
    }

    pub fn expression(&mut self) -> Parsed {
        let depth = self.depth;
        self.deeper()?;
        self.lines();
        let start = self.at;
        let mut expression = self.binary(0)?;
        if self.take_further("?") {
            let yes = self.expression()?;
            self.require(":")?;
            let no = self.expression()?;
            expression = self.call(start, "if", vec![expression, yes, no]);
        }
        self.depth = depth;
        Ok(expression)
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(operators) = OPERATORS.get(level) else { return self.unary() };
        let (start, depth) = (self.at, self.depth);
        let mut left = self.binary(level + 1)?;
        // A minus at the start of a line begins the next item of a list.
        while let Some((_, function)) = operators
            .iter()
            .find(|(mark, _)| if level < 3 { self.take_further(mark) } else { self.take(mark) })
        {
            self.deeper()?;
            self.lines();
            let right = self.binary(level + 1)?;
            left = self.call(start, function, vec![left, right]);
        }
        self.depth = depth;
        Ok(left)
    }

    fn unary(&mut self) -> Parsed {
        self.space();
        let start = self.at;
        let Some(mark) = ["!", "-"].into_iter().find(|mark| self.take(mark)) else { return self.accessed() };
        self.deeper()?;
        let operand = self.unary()?;
        Ok(match (mark, &*operand.form) {
            ("!", _) => self.call(start, "not", vec![operand]),
            (_, Form::Number(number)) => self.since(start, Form::Number(0.0 - number)),
            _ => self.call(start, "sub", vec![self.since(start, Form::Number(0.0)), operand]),
        })
    }

    fn accessed(&mut self) -> Parsed {
        let start = self.at;
        let mut base = self.primary()?;
        loop {
            let form = if self.take("::") {
                Form::Child(base, self.word()?.to_owned())
            } else if !self.sees("...") && self.take(".") {
                let (is_safe, key_start) = (self.take("?"), self.at);
                let name = self.word()?;
                match (self.take("("), &*base.form) {
                    (true, Form::Name(owner)) => {
                        Form::Call(format!("{owner}.{name}"), self.items(")", Self::expression)?)
                    }
                    (true, _) => Form::Call(
                        name.to_owned(),
                        [base].into_iter().chain(self.items(")", Self::expression)?).collect(),
                    ),
                    (false, _) => Form::Access {
                        base,
                        key: self.since(key_start, Form::Text(name.to_owned())),
                        is_safe,
                        from_end: false,
                    },
                }
            } else if self.take("[") {
                let (is_safe, from_end, key) = (self.take("?"), self.take("^"), self.expression()?);
                self.require("]")?;
                Form::Access { base, key, is_safe, from_end }
            } else if !self.sees("!=") && !self.sees("!~") && self.take("!") {
                // It only assures the type checker of a value.
                base.range.end = self.at;
                continue;
            } else {
                return Ok(base);
            };
            self.deeper()?;
            base = self.since(start, form);
        }
    }

    fn primary(&mut self) -> Parsed {
        let start = self.at;
        if let Some(names) = self.lambda_head() {
            let body = self.expression()?;
            return Ok(self.since(start, Form::Lambda(names, body)));
        }
        let form = if self.sees("'") || self.sees("$'''") {
            return self.string();
        } else if self.sees("{") {
            return self.object(&mut Vec::new());
        } else if self.take("[") {
            self.list()?
        } else if self.take("(") {
            let inner = self.expression()?;
            self.require(")")?;
            *inner.form
        } else {
            match self.word().map_err(|_| self.expected("a value"))? {
                "null" => Form::Null,
                word @ ("true" | "false") => Form::Bool(word == "true"),
                digits if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                    let number = digits.parse::<u64>().ok().filter(|_| !self.sees("."));
                    Form::Number(
                        number.ok_or((start, "Bicep has only whole numbers: write json('0.5')".to_owned()))?
                            as f64,
                    )
                }
                name if self.take("(") => Form::Call(name.to_owned(), self.items(")", Self::expression)?),
                name => Form::Name(name.to_owned()),
            }
        };
        Ok(self.since(start, form))
    }

    /// `x =>` or `(x, y) =>`.
    fn lambda_head(&mut self) -> Option<Vec<String>> {
        let mut ahead = *self;
        let name = |scanner: &mut Self| scanner.word().map(str::to_owned);
        let names = if ahead.take("(") { ahead.items(")", name).ok()? } else { vec![name(&mut ahead).ok()?] };
        ahead.take("=>").then(|| *self = ahead)?;
        Some(names)
    }

    fn list(&mut self) -> Result<Form, Slip> {
        if let Some(looped) = self.loop_head()? {
            let body = self.expression()?;
            self.require("]")?;
            return Ok(Form::For(looped, body));
        }
        let item = |scanner: &mut Self| {
            let start = scanner.at;
            let is_spread = scanner.take("...");
            let value = scanner.expression()?;
            Ok(if is_spread { scanner.since(start, Form::Spread(value)) } else { value })
        };
        self.items("]", item).map(Form::List)
    }

    /// `for (item, index) in list:`, if that comes next.
    pub fn loop_head(&mut self) -> Result<Option<Loop>, Slip> {
        self.lines();
        if !self.take_word("for") {
            return Ok(None);
        }
        let name = |scanner: &mut Self| scanner.word().map(str::to_owned);
        let mut names = if self.take("(") { self.items(")", name)? } else { vec![name(self)?] }.into_iter();
        self.require("in")?;
        let over = self.expression()?;
        self.require(":")?;
        Ok(Some(Loop { item: names.next().unwrap_or_default(), index: names.next(), over }))
    }

    /// `children` gets the resources that are declared inside it.
    pub fn object(&mut self, children: &mut Vec<Rc<Declaration>>) -> Parsed {
        self.lines();
        let start = self.at;
        self.require("{")?;
        let member = |scanner: &mut Self| {
            let (key_start, mut ahead) = (scanner.at, *scanner);
            if ahead.sees("@") || (ahead.take_word("resource") && ahead.word().is_ok()) {
                children.extend(scanner.declaration()?.into_iter().map(Rc::new));
                return Ok(None);
            }
            if scanner.take("...") {
                return Ok(Some((None, scanner.expression()?)));
            }
            let key = if scanner.sees("'") {
                scanner.string()?
            } else {
                let name = scanner.word()?.to_owned();
                scanner.since(key_start, Form::Text(name))
            };
            scanner.require(":")?;
            Ok(Some((Some(key), scanner.expression()?)))
        };
        let members = self.items("}", member)?.into_iter().flatten().collect();
        Ok(self.since(start, Form::Object(members)))
    }

    pub fn string(&mut self) -> Parsed {
        self.space();
        let start = self.at;
        let is_interpolated = self.take("$");
        let quote = if self.take("'''") { "'''" } else { self.require("'").map(|()| "'")? };
        if quote == "'''" {
            self.at +=
                ["\r\n", "\n"].iter().find(|end| self.rest().starts_with(**end)).map_or(0, |end| end.len());
        }
        let (mut parts, mut text) = (Vec::new(), String::new());
        while !self.rest().starts_with(quote) || (quote == "'''" && self.rest().starts_with("''''")) {
            let next = self.rest().chars().next().filter(|next| *next != '\n' || quote == "'''");
            let next = next.ok_or((start, "this string is not closed".to_owned()))?;
            self.at += next.len_utf8();
            match next {
                '\\' if quote == "'" => text.push(self.escaped()?),
                '$' if self.rest().starts_with('{') && (quote == "'" || is_interpolated) => {
                    self.at += 1;
                    parts.push(self.since(start, Form::Text(std::mem::take(&mut text))));
                    parts.push(self.expression()?);
                    self.require("}")?;
                }
                _ => text.push(next),
            }
        }
        self.at += quote.len();
        let last = self.since(start, Form::Text(text));
        Ok(if parts.is_empty() {
            last
        } else {
            self.since(start, Form::Joined(parts.into_iter().chain([last]).collect()))
        })
    }

    fn escaped(&mut self) -> Result<char, Slip> {
        let rest = self.rest();
        let coded = rest.strip_prefix("u{").and_then(|after| after.split_once('}')).map(|(digits, _)| digits);
        let (length, letter) = match (coded, rest.chars().next()) {
            (Some(digits), _) => {
                (digits.len() + 3, u32::from_str_radix(digits, 16).ok().and_then(char::from_u32))
            }
            (_, Some('n')) => (1, Some('\n')),
            (_, Some('r')) => (1, Some('\r')),
            (_, Some('t')) => (1, Some('\t')),
            (_, letter) => (1, letter.filter(|letter| "\\'$".contains(*letter))),
        };
        let letter = letter.ok_or((self.at, "Bicep has no such escape".to_owned()))?;
        self.at += length;
        Ok(letter)
    }
}

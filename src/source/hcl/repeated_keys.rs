//! In Terraform the last of two equal keys in an object wins, but the parser refuses them. So the later key is
//! disguised for the parser, without moving any offset, and then put back in place of the earlier one.

use hcl_edit::expr::{Expression, Object, ObjectKey};
use hcl_edit::parser::{self, Error};
use hcl_edit::structure::Body;
use hcl_edit::visit_mut::{VisitMut, visit_object_mut};
use hcl_edit::{Decorated, Ident, Span};

/// Each costs a parse of the whole file.
const MOST_REPEATS: usize = 40;

pub fn parse_body(text: &str) -> Result<Body, Error> {
    let (mut disguised, mut restorer) = (text.to_owned(), Restorer { text, starts: Vec::new() });
    loop {
        let error = match parser::parse_body(&disguised) {
            Ok(mut body) => {
                if !restorer.starts.is_empty() {
                    restorer.visit_body_mut(&mut body);
                }
                return Ok(body);
            }
            Err(error) => error,
        };
        let start = error.location().offset();
        let Some(letter) = first_letter_of_key(text, start).filter(|_| restorer.starts.len() < MOST_REPEATS)
        else {
            return Err(error);
        };
        let disguise = char::from(b'Z' - (restorer.starts.len() % 26) as u8);
        disguised.replace_range(letter..=letter, &disguise.to_string());
        restorer.starts.push(start);
    }
}

/// Its offset, if a key and its `=` or `:` start at `start`.
fn first_letter_of_key(text: &str, start: usize) -> Option<usize> {
    let (key, _) = text.get(start..)?.lines().next()?.split_once(['=', ':'])?;
    let name = key.trim_end().trim_matches('"');
    let is_plain = !name.is_empty()
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-. ".contains(letter));
    is_plain.then(|| start + usize::from(key.starts_with('"')))
}

struct Restorer<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl VisitMut for Restorer<'_> {
    fn visit_object_mut(&mut self, object: &mut Object) {
        for (key, value) in object.clone() {
            let Some(span) = key.span().filter(|span| self.starts.contains(&span.start)) else { continue };
            let written = &self.text[span];
            let real = match Ident::try_new(written) {
                Ok(name) => ObjectKey::Ident(Decorated::new(name)),
                Err(_) => ObjectKey::Expression(Expression::from(written.trim_matches('"'))),
            };
            object.remove(&key);
            object.insert(real, value);
        }
        visit_object_mut(self, object);
    }
}

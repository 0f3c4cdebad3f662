//! The syntax of Bicep and of its parameters files, with the position of every expression.

mod declarations;
mod expressions;
mod scanner;
pub mod write;

use std::ops::Range;
use std::rc::Rc;

pub use declarations::parse;

#[derive(Default)]
pub struct Program {
    pub declarations: Vec<Rc<Declaration>>,
    /// Declarations that cannot be parsed, so that only what needs them fails.
    pub broken: Vec<Broken>,
}

pub struct Broken {
    pub keyword: String,
    pub name: String,
    pub range: Range<usize>,
    pub cause: crate::message::SyntaxError,
}

pub struct Declaration {
    pub name: String,
    pub range: Range<usize>,
    /// Each by its name, with its first argument.
    pub decorators: Vec<(String, Option<Expression>)>,
    pub what: What,
}

pub enum What {
    /// Its type is kept as text. In a parameters file it has none, and `value` is what is given.
    Parameter {
        kind: String,
        value: Option<Expression>,
    },
    Variable(Expression),
    Output(Expression),
    /// Another name for this text.
    Type(String),
    Function {
        parameters: Vec<String>,
        body: Expression,
    },
    Resource(Deployed),
    Module(Deployed),
    /// `original` is `None` for everything in the file.
    Import {
        path: String,
        original: Option<String>,
    },
    /// The template of a parameters file, or another such file that it extends.
    Using(String),
    Extends(String),
}

/// A resource or a module.
pub struct Deployed {
    /// The type with its version, or the module's path.
    pub source: String,
    pub is_existing: bool,
    pub looped: Option<Loop>,
    pub condition: Option<Expression>,
    pub body: Expression,
    pub children: Vec<Rc<Declaration>>,
}

pub struct Loop {
    pub item: String,
    pub index: Option<String>,
    pub over: Expression,
}

pub struct Expression {
    pub range: Range<usize>,
    pub form: Box<Form>,
}

pub enum Form {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    /// Text with interpolations, as the parts to be joined.
    Joined(Vec<Expression>),
    Name(String),
    List(Vec<Expression>),
    /// A member without a key is spread.
    Object(Vec<(Option<Expression>, Expression)>),
    Spread(Expression),
    For(Loop, Expression),
    /// An operator is a call of its template function. `a.f(b)` is a call of `a.f` if `a` is a name.
    Call(String, Vec<Expression>),
    Access {
        base: Expression,
        key: Expression,
        is_safe: bool,
        from_end: bool,
    },
    /// `parent::child`.
    Child(Expression, String),
    Lambda(Vec<String>, Expression),
}

impl Program {
    /// Outputs have names of their own.
    pub fn find(&self, name: &str, is_output: bool) -> Option<&Rc<Declaration>> {
        self.declarations.iter().find(|declaration| {
            declaration.name == name && matches!(declaration.what, What::Output(_)) == is_output
        })
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Rc<Declaration>> {
        self.declarations.iter().filter(|declaration| matches!(declaration.what, What::Parameter { .. }))
    }

    pub fn using(&self) -> Option<&str> {
        self.declarations.iter().find_map(|declaration| {
            if let What::Using(path) = &declaration.what { Some(path.as_str()) } else { None }
        })
    }
}

impl Deployed {
    /// One property of its body, as it is written.
    pub fn property(&self, name: &str) -> Option<&Expression> {
        self.body.member(name)
    }
}

impl Expression {
    pub fn member(&self, name: &str) -> Option<&Self> {
        let Form::Object(members) = &*self.form else { return None };
        let is_it = |key: &Self| matches!(&*key.form, Form::Text(key) if key.eq_ignore_ascii_case(name));
        members.iter().rfind(|(key, _)| key.as_ref().is_some_and(is_it)).map(|(_, value)| value)
    }

    /// Whether [`Self::member`] sees all that it holds.
    pub fn is_plain_object(&self) -> bool {
        matches!(&*self.form, Form::Object(members) if members.iter().all(|(key, _)| key.as_ref().is_some_and(|key| matches!(*key.form, Form::Text(_)))))
    }
}

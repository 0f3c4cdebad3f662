//! Bicep, in and out. It is worked out with the functions of ARM templates, and only as far as the settings need.

mod expressions;
mod parameters;
mod resources;
mod sources;
mod walk;
mod write;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub use sources::{glance, stand_in_folder, template_of};
pub use write::write;

use super::{SETTING_TYPE, arm};
use crate::message::Fault;
use crate::source::bicep::Program;
use crate::source::files::Files;
use crate::source::json::{Location, Node};
use crate::source::{Environment, Evaluation, Ledger, Scrutiny};

pub fn evaluate(files: &Files, environment: &Environment, scrutiny: Scrutiny) -> Result<Evaluation, Fault> {
    let ledger = Ledger::new(files, environment, scrutiny);
    let evaluator =
        Evaluator { files, ledger: &ledger, instances: RefCell::default(), identified: RefCell::default() };
    let root = evaluator.scope(&environment.entry, String::new(), Giver::User)?;
    super::parameters::require_values_files(&ledger)?;
    for parameter in
        root.program.parameters().filter(|parameter| environment.typed(&parameter.name).is_some())
    {
        ledger.require_usable(&evaluator.named(&parameter.name, &root.context()))?;
    }
    let (mut scopes, mut templates) = (Vec::new(), arm::Walk::new(&ledger));
    evaluator.collect(&root, None, &mut scopes, &mut templates);
    evaluator.describe_targets();
    templates.describe_targets();
    ledger.close(|| {
        evaluator.describe_surroundings(&scopes);
        templates.describe_surroundings();
        evaluator.list_inputs(&root);
    })
}

struct Evaluator<'a> {
    files: &'a Files,
    ledger: &'a Ledger<'a>,
    /// A resource or a module is an unknown value, whose properties are worked out when they are asked for.
    instances: RefCell<HashMap<String, Rc<resources::Instance>>>,
    /// The resources whose ids were asked for.
    identified: RefCell<Vec<Rc<resources::Instance>>>,
}

/// One use of a file.
struct Scope {
    file: usize,
    program: Rc<Program>,
    /// As in `web[0].`
    prefix: String,
    given: Giver,
    secure_keys: Vec<String>,
}

/// Where a file's parameters get their values.
enum Giver {
    User,
    Module(Rc<resources::Instance>),
    /// It is imported, or is a parameters file.
    Nowhere,
}

#[derive(Clone)]
struct Context {
    scope: Rc<Scope>,
    /// The variables of loops, lambdas and functions, innermost last.
    bound: Vec<(String, Node)>,
}

impl Scope {
    fn context(self: &Rc<Self>) -> Context {
        Context { scope: self.clone(), bound: Vec::new() }
    }

    fn at(&self, range: &std::ops::Range<usize>) -> Location {
        Location { file: self.file, range: range.clone() }
    }
}

impl Context {
    fn binding<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
        values: impl IntoIterator<Item = Node>,
    ) -> Self {
        let mut inner = self.clone();
        inner.bound.extend(names.into_iter().cloned().zip(values));
        inner
    }
}

impl Evaluator<'_> {
    fn scope(&self, path: &str, prefix: String, given: Giver) -> Result<Rc<Scope>, Fault> {
        let loaded = self.files.open(path)?;
        let program = loaded.bicep()?;
        self.ledger.needs(loaded.id);
        let secure_keys = parameters::secure_keys(&program);
        Ok(Rc::new(Scope { file: loaded.id, program, prefix, given, secure_keys }))
    }

    /// A path as the file of `scope` gives it.
    fn path_from(&self, scope: &Scope, relative: &str) -> String {
        crate::source::files::join(
            crate::source::files::folder_of(&self.files.get(scope.file).path),
            relative,
        )
    }
}

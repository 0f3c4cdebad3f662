//! Calls of the functions that need more than their arguments' values: files, secrets, and errors to catch.

use hcl_edit::expr::FuncCall;

use super::values::{self, boolean, not_iterable};
use super::{Context, Evaluator, functions};
use crate::finding::unresolved::Cause;
use crate::message::Flaw;
use crate::source::json::Node;
use crate::source::lineage::Behind;
use crate::source::symbol::{self, code, invalid, worst_cause};
use crate::source::yaml::Dialect;

fn has_error(value: &Node) -> bool {
    matches!(worst_cause(std::slice::from_ref(value), true), Some(Cause::Invalid { .. }))
}

impl Evaluator<'_> {
    pub(super) fn call(&self, call: &FuncCall, context: &Context) -> Node {
        let parts = call.name.namespace.iter().chain([&call.name.name]).map(|part| part.as_str());
        let name = parts.collect::<Vec<_>>().join("::");
        let arguments = call.args.iter().map(|argument| self.evaluate(argument, context));
        if name == "try" {
            return first_that_works(arguments);
        }
        let mut values: Vec<Node> = arguments.collect();
        if let Some(last) = values.pop_if(|_| call.args.expand_final()) {
            match values::pairs(&last) {
                Some(pairs) => values.extend(pairs.into_iter().map(|(.., value)| value)),
                None => return not_iterable(&last),
            }
        }
        let name = name.trim_start_matches("core::");
        let special =
            self.special(name, &values, context).or_else(|| self.of_terragrunt(name, &values, context));
        let result = special.unwrap_or_else(|| functions::call(name, &values));
        self.ledger.budget.spend_on(values.iter().chain([&result]));
        result
    }

    fn special(&self, name: &str, values: &[Node], context: &Context) -> Option<Node> {
        let [only] = values else { return None };
        let with_behind =
            |behind| functions::call(name, values).with(|lineage| lineage.behind = Some(behind));
        Some(match (name, only.behind()) {
            ("can", _) => match only.cause() {
                Some(cause) if !has_error(only) && !only.is_filled() => {
                    symbol::unknown(&format!("can({})", code(only)), cause.clone())
                }
                _ => boolean(!has_error(only)),
            },
            ("sensitive", _) => self.ledger.hidden("sensitive_value", only),
            ("jsonencode", _) => with_behind(Behind::Encoded(only.clone())),
            // Its text stays unknown, since nothing says that it is no key or password.
            ("file", _) => with_behind(Behind::File(self.path_named(only, context)?)),
            ("fileexists", _) => boolean(self.files.open(&self.path_named(only, context)?).is_ok()),
            ("jsondecode", Some(Behind::File(path))) => self.ledger.data_file(path, None),
            ("yamldecode", Some(Behind::File(path))) => self.ledger.data_file(path, Some(Dialect::Terraform)),
            ("jsondecode", Some(Behind::Encoded(value))) => value.clone(),
            _ => return None,
        })
    }
}

fn first_that_works(arguments: impl Iterator<Item = Node>) -> Node {
    let mut working = arguments.filter(|value| !has_error(value));
    let Some(first) = working.next() else { return invalid("try()", Flaw::NothingWorks) };
    match first.cause() {
        // What a caller gives may lack the attribute, so the fallbacks count too.
        Some(cause @ Cause::Parameter { .. }) if !first.is_filled() => {
            let options: Vec<String> =
                [code(&first)].into_iter().chain(working.map(|value| code(&value))).collect();
            Node {
                via: first.via.clone(),
                ..symbol::unknown(&format!("try({})", options.join(", ")), cause.clone())
            }
        }
        _ => first,
    }
}

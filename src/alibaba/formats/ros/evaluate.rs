//! Works out a template's parameters, conditions and functions. What only a stack knows stays a symbol.

use std::cell::Cell;

use crate::alibaba::formats::tasks::{ACCOUNT, REGION};
use crate::finding::unresolved::Cause;
use crate::limits;
use crate::message::Flaw;
use crate::source::json::{Kind, Node};
use crate::source::symbol;

/// Conditions can name each other, and so make a small file endless.
const MOST_STEPS: usize = 200_000;

pub struct Template<'a> {
    root: &'a Node,
    /// Values for its parameters, as they were typed.
    typed: &'a [(String, String)],
    steps: Cell<usize>,
}

impl<'a> Template<'a> {
    pub fn new(root: &'a Node, typed: &'a [(String, String)]) -> Self {
        Self { root, typed, steps: Cell::new(0) }
    }

    pub fn value(&self, node: &Node) -> Node {
        self.worked_out(node, 0)
    }

    /// `None` if it is not known.
    pub fn condition(&self, name: &str) -> Option<bool> {
        self.holds(&Node::text(name), 0)
    }

    fn holds(&self, condition: &Node, depth: usize) -> Option<bool> {
        let named = condition.str().and_then(|name| self.root.member("Conditions")?.member(name));
        self.worked_out(named.unwrap_or(condition), depth + 1).boolean()
    }

    fn worked_out(&self, node: &Node, depth: usize) -> Node {
        self.steps.set(self.steps.get() + 1);
        if depth > limits::NESTING || self.steps.get() > MOST_STEPS {
            return symbol::deployed("an expression that does not end");
        }
        match node.entries() {
            [only] if only.key == "Ref" || only.key == "Condition" || only.key.starts_with("Fn::") => {
                let result = self.call(&only.key, &only.value, depth + 1);
                let result = result.unwrap_or_else(|| symbol::deployed(&only.key));
                Node { literal: result.literal.clone().or(node.literal.clone()), ..result }
            }
            _ => node.with_children(|_, child| self.worked_out(child, depth + 1)),
        }
    }

    fn call(&self, function: &str, argument: &Node, depth: usize) -> Option<Node> {
        let truth = |truth: Option<bool>| truth.map(|truth| Node::new(Kind::Bool(truth)));
        let all =
            || argument.items().iter().map(|item| self.holds(item, depth)).collect::<Option<Vec<bool>>>();
        let nth = |index: usize| Some(self.worked_out(argument.items().get(index)?, depth));
        match function {
            "Ref" => Some(self.reference(argument.str()?)),
            "Condition" => truth(self.holds(argument, depth)),
            "Fn::GetAtt" => {
                let dotted = || Some(format!("{}.{}", nth(0)?.str()?, nth(1)?.str()?));
                Some(self.reference(&argument.scalar().or_else(dotted)?))
            }
            "Fn::Sub" => {
                self.substituted(argument.str().or(argument.items().first().and_then(Node::str))?, nth(1))
            }
            "Fn::Join" => {
                let parts = nth(1)
                    .filter(Node::is_list)?
                    .items()
                    .iter()
                    .map(Node::scalar)
                    .collect::<Option<Vec<_>>>()?;
                short(parts.join(&nth(0)?.scalar().filter(|glue| glue.len() < 100)?))
            }
            "Fn::If" => nth(if self.holds(argument.items().first()?, depth)? { 1 } else { 2 }),
            "Fn::Equals" => truth(Some(nth(0)?.scalar()? == nth(1)?.scalar()?)),
            "Fn::Not" => {
                truth(self.holds(argument.items().first().unwrap_or(argument), depth).map(|holds| !holds))
            }
            "Fn::And" => truth(all().map(|all| all.iter().all(|holds| *holds))),
            "Fn::Or" => truth(all().map(|all| all.contains(&true))),
            "Fn::FindInMap" => {
                let keys = [nth(0)?.scalar()?, nth(1)?.scalar()?, nth(2)?.scalar()?];
                keys.iter().try_fold(self.root.member("Mappings")?, |map, key| map.member(key)).cloned()
            }
            _ => None,
        }
    }

    /// A resource or one of its attributes becomes its name between ‹ and ›.
    fn reference(&self, name: &str) -> Node {
        let declared = |section: &str, name: &str| self.root.member(section).and_then(|all| all.member(name));
        match (name, declared("Parameters", name)) {
            ("ALIYUN::Region", _) => Node::text(REGION),
            ("ALIYUN::TenantId" | "ALIYUN::AccountId", _) => Node::text(ACCOUNT),
            ("ALIYUN::NoValue", _) => Node::null(),
            (_, Some(parameter)) if parameter.member("NoEcho").and_then(Node::boolean) == Some(true) => {
                symbol::unknown(name, Cause::Secret { name: name.to_owned() })
            }
            (_, Some(parameter)) => {
                let typed = self.typed.iter().rfind(|(own, _)| own == name).map(|(_, text)| Node::text(text));
                typed.or(parameter.member("Default").cloned()).unwrap_or_else(|| symbol::missing(name))
            }
            _ if declared("Resources", name.split('.').next().unwrap_or(name)).is_some() => {
                Node::text(format!("‹{name}›"))
            }
            _ if name.starts_with("ALIYUN::") => symbol::deployed(name),
            _ => symbol::invalid(name, Flaw::Undeclared),
        }
    }

    fn substituted(&self, text: &str, own: Option<Node>) -> Option<Node> {
        let (mut out, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once("${") {
            let (name, after) = after.split_once('}')?;
            let value = match name.strip_prefix('!') {
                Some(literal) => Node::text(format!("${{{literal}}}")),
                None => own
                    .as_ref()
                    .and_then(|own| own.member(name).cloned())
                    .unwrap_or_else(|| self.reference(name)),
            };
            let Some(value) = value.scalar() else {
                return Some(value).filter(|value| value.cause().is_some());
            };
            out = short(out + before + &value)?.scalar()?;
            rest = after;
        }
        short(out + rest)
    }
}

/// No property of a policy is a long text.
fn short(text: String) -> Option<Node> {
    (text.len() <= 10_000).then(|| Node::text(text))
}

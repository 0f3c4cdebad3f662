//! Resources and module calls: their instances and their attributes.

use std::rc::Rc;

use super::module::folder_called_by;
use super::values::{self, not_iterable, number};
use super::{Context, Evaluator, Scope};
use crate::finding::unresolved::Cause;
use crate::source::hcl::Body;
use crate::source::json::{Kind, Node};
use crate::source::lineage::Round;
use crate::source::{MOST_COPIES, symbol};
use crate::words::quoted;

pub struct Instance {
    pub(super) address: String,
    pub(super) block: Rc<Body>,
    pub(super) context: Context,
    pub(super) round: Option<Round>,
    /// Set if it stands for an unknown number of instances.
    pub(super) doubt: Option<Cause>,
}

impl Evaluator<'_> {
    /// One instance, or a list or a map of them.
    pub(super) fn expanded(&self, name: &str, block: &Rc<Body>, scope: &Rc<Scope>) -> Node {
        let instance = |index: &str, context: Context, round, doubt| {
            let address = format!("{}{name}{index}", scope.prefix);
            self.ledger
                .metered(|| self.register(Instance { address, block: block.clone(), context, round, doubt }))
        };
        let counted =
            |index: i64| scope.context().binding("count", Node::object([("index", number(index as f64))]));
        let keyed = |key: Node, value: Node| {
            scope.context().binding("each", Node::object([("key", key), ("value", value)]))
        };
        let too_many = || self.ledger.fail(format!("{name} has more than {MOST_COPIES} instances."));
        if let Some(count) = self.argument(block, "count", &scope.context()).filter(|count| !count.is_null())
        {
            return match count
                .integer()
                .or(count.boolean().map(i64::from))
                .map(|count| count.max(self.regardless.into()))
            {
                Some(count) if count > MOST_COPIES => too_many(),
                Some(count) => Node::list(
                    (0..count).map(|index| instance(&format!("[{index}]"), counted(index), None, None)),
                ),
                None => instance("[0]", counted(0), None, not_iterable(&count).cause().cloned()),
            };
        }
        let Some(collection) =
            self.argument(block, "for_each", &scope.context()).filter(|collection| !collection.is_null())
        else {
            return instance("", scope.context(), None, None);
        };
        let doubtful = |unknown: Node| {
            let cause = unknown.cause().cloned().unwrap_or(Cause::Missing);
            let [key, value] = ["key", "value"]
                .map(|part| symbol::unknown(&format!("each.{part} of {name}"), cause.clone()));
            instance("", keyed(key, value), None, Some(cause))
        };
        match values::pairs(&collection) {
            None => doubtful(not_iterable(&collection)),
            Some(pairs) if pairs.len() > MOST_COPIES as usize => too_many(),
            Some(pairs) => match pairs.iter().find(|(_, key, _)| key.scalar().is_none()) {
                Some((_, key, _)) => doubtful(not_iterable(key)),
                None => Node::object(pairs.into_iter().map(|(index, key, value)| {
                    let round = Round { collection: collection.clone(), index, block: block.at.clone() };
                    let name = key.scalar().unwrap_or_default();
                    (name.clone(), instance(&format!("[{name:?}]"), keyed(key, value), Some(round), None))
                })),
            },
        }
    }

    fn register(&self, instance: Instance) -> Node {
        let node = match &instance.doubt {
            Some(cause) if !matches!(cause, Cause::Invalid { .. }) => {
                symbol::unknown(&instance.address, cause.clone())
            }
            _ => symbol::deployed(&instance.address),
        };
        self.instances.borrow_mut().insert(symbol::marked(&instance.address), Rc::new(instance));
        node.with(|lineage| lineage.is_filled = true)
    }

    pub(super) fn instance_in(&self, value: &Node) -> Option<Rc<Instance>> {
        let Kind::Unknown { expression, .. } = &*value.kind else { return None };
        self.instances.borrow().get(expression).cloned()
    }

    pub(super) fn member(&self, value: &Node, key: &Node, is_index: bool) -> Node {
        match (self.instance_in(value), key.str()) {
            (Some(instance), _) if is_index && instance.doubt.is_some() => value.clone(),
            (Some(instance), Some(name)) => {
                let work = || {
                    if instance.block.kind == "module" {
                        self.output(&instance, name)
                    } else {
                        self.resource_attribute(&instance, name)
                    }
                };
                let address = format!("{}.{name}", instance.address);
                self.ledger.remembered(&address, || work().unwrap_or_else(|| symbol::deployed(&address)))
            }
            _ => values::member(value, key),
        }
    }

    /// `None` if only a deployment knows it.
    fn resource_attribute(&self, instance: &Rc<Instance>, name: &str) -> Option<Node> {
        let Instance { block, context, address, .. } = &**instance;
        let argument = |name: &str| self.argument(block, name, context).filter(|value| !value.is_null());
        let is_managed = block.kind == "resource";
        // A name that cannot be worked out must not hide the resource's type.
        let or_unknown = |name: &str| match argument(name).filter(|value| !symbol::is_invalid(value)) {
            None if name == "name" => Some(symbol::deployed(&format!("{address}.name"))),
            value => value,
        };
        let own = match (self.interest.computed)(block.label(0), name, &or_unknown) {
            Some(computed) => {
                self.identified.borrow_mut().extend(is_managed.then(|| instance.clone()));
                computed
            }
            None if ["id", "ari"].contains(&name) && block.attribute(name).is_none() => {
                symbol::deployed(&format!("{address}.{name}"))
            }
            // A data source's other arguments are filters, which its attributes of the same names need not equal.
            None if is_managed || name.ends_with("name") => return argument(name),
            None => return None,
        };
        Some(own.with(|lineage| lineage.is_filled = true))
    }

    fn output(&self, call: &Instance, name: &str) -> Option<Node> {
        let scope = self.called_by(call)?;
        let output = scope.module.blocks.get(&format!("output.{name}"))?;
        self.argument(output, "value", &scope.context())
    }

    /// `None` for a module that is remote or missing.
    pub(super) fn called_by(&self, call: &Instance) -> Option<Rc<Scope>> {
        if let Some(scope) = self.called.borrow().get(&call.address) {
            return Some(scope.clone());
        }
        let folder = folder_called_by(&call.block, &call.context.scope.module.folder)?;
        let callers =
            std::iter::successors(Some(&call.context.scope), |scope| Some(&scope.call.as_ref()?.1.scope));
        if callers
            .enumerate()
            .any(|(depth, scope)| scope.module.folder == folder || depth > crate::limits::NESTING)
        {
            self.ledger.fail(format!(
                "Modules call each other in a circle: {} leads back to {}.",
                call.address,
                quoted(&folder)
            ));
            return None;
        }
        let module =
            Some(self.module(&folder)).filter(|module| !module.is_empty() || !module.broken.is_empty())?;
        let scope = Rc::new(Scope {
            module,
            prefix: format!("{}.", call.address),
            call: Some((call.block.clone(), call.context.clone())),
        });
        self.called.borrow_mut().insert(call.address.clone(), scope.clone());
        Some(scope)
    }
}

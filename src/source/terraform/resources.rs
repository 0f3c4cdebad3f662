//! Resources and module calls: their instances and their attributes.

use std::rc::Rc;

use super::sources::{self, source_of};
use super::values::{self, not_iterable, number};
use super::{Context, Evaluator, Scope};
use crate::finding::unresolved::Cause;
use crate::message::{Remark, Trouble};
use crate::source::hcl::Body;
use crate::source::json::{Kind, Node};
use crate::source::lineage::Round;
use crate::source::{MOST_COPIES, Obstacle, symbol};

pub struct Instance {
    pub(super) address: String,
    pub(super) block: Rc<Body>,
    pub(super) context: Context,
    pub(super) round: Option<Round>,
    /// If it stands for an unknown number of instances, what that number depends on.
    pub(super) doubt: Option<Node>,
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
        let too_many = || self.ledger.fail(Trouble::TooManyInstances(name.to_owned(), MOST_COPIES));
        let is_switched_on = self.ledger.scrutiny.is_switched_on;
        // OpenTofu's switch for a single resource.
        let enabled = block
            .blocks_of("lifecycle")
            .find_map(|lifecycle| self.argument(lifecycle, "enabled", &scope.context()));
        match enabled {
            Some(enabled) if enabled.boolean() == Some(false) && !is_switched_on => return Node::null(),
            Some(enabled) if enabled.cause().is_some() => {
                return instance("", scope.context(), None, Some(enabled));
            }
            _ => {}
        }
        if let Some(count) = self.argument(block, "count", &scope.context()).filter(|count| !count.is_null())
        {
            return match count
                .integer()
                .or(count.boolean().map(i64::from))
                .map(|count| count.max(is_switched_on.into()))
            {
                Some(count) if count > MOST_COPIES => too_many(),
                Some(count) => Node::list(
                    (0..count).map(|index| instance(&format!("[{index}]"), counted(index), None, None)),
                ),
                None => instance("[0]", counted(0), None, Some(not_iterable(&count))),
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
            instance("", keyed(key, value), None, Some(unknown))
        };
        match values::pairs(&collection) {
            None => doubtful(not_iterable(&collection)),
            Some(pairs) if pairs.is_empty() && is_switched_on => {
                doubtful(symbol::deployed(&format!("for_each of {name}")))
            }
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
        let node = match instance.doubt.as_ref().and_then(Node::cause) {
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
        let value = self.argument(output, "value", &scope.context())?;
        Some(if self.is_sensitive(output, &scope) {
            self.ledger.hidden(&format!("{}.{name}", call.address), &value)
        } else {
            value
        })
    }

    pub(super) fn folder_called_by(&self, call: &Body, scope: &Scope) -> Result<String, Obstacle> {
        let (source, caller) = (source_of(call), &scope.module.folder);
        if sources::is_local(source) {
            return sources::local(self.files, source, caller);
        }
        let root = self.root_folder.get().map_or("", String::as_str);
        let downloaded =
            sources::downloaded(self.files, call, root, &format!("{}{}", scope.key, call.label(0)));
        let downloaded = downloaded.inspect(|folder| self.files.mark_downloaded(folder));
        downloaded
            .or_else(|| self.stand_in(source, caller, &format!("module.{}", call.label(0))))
            .ok_or(Obstacle::NotDownloaded)
    }

    pub(super) fn stand_in(&self, source: &str, caller: &str, address: &str) -> Option<String> {
        let folder = sources::stand_in(self.files, source, caller)?;
        self.files.mark_downloaded(folder.split('/').next()?);
        self.ledger.remark(Remark::StandInModule { address: address.to_owned(), folder: folder.clone() });
        Some(folder)
    }

    /// `None` for a module that is remote or missing.
    pub(super) fn called_by(&self, call: &Instance) -> Option<Rc<Scope>> {
        if let Some(scope) = self.called.borrow().get(&call.address) {
            return Some(scope.clone());
        }
        let folder = self.folder_called_by(&call.block, &call.context.scope).ok()?;
        let callers =
            std::iter::successors(Some(&call.context.scope), |scope| Some(&scope.call.as_ref()?.1.scope));
        if callers
            .enumerate()
            .any(|(depth, scope)| scope.module.folder == folder || depth > crate::limits::NESTING)
        {
            self.ledger.fail(Trouble::ModuleCircle { call: call.address.clone(), module: folder });
            return None;
        }
        let module =
            Some(self.module(&folder)).filter(|module| !module.is_empty() || !module.broken.is_empty())?;
        let scope = Rc::new(Scope {
            module,
            prefix: format!("{}.", call.address),
            key: format!("{}{}.", call.context.scope.key, call.block.label(0)),
            call: Some((call.block.clone(), call.context.clone())),
            viewpoint: None,
        });
        self.called.borrow_mut().insert(call.address.clone(), scope.clone());
        Some(scope)
    }
}

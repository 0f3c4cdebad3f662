//! Azure Resource Manager JSON: templates, bare resources and API replies, in and out.

mod declared;
mod evaluate;
pub mod expression;
pub(super) mod functions;
pub(super) mod lambdas;
mod number_format;
mod read;
mod template;
mod tree;
mod walk;
mod write;

pub use declared::read_declared;
pub use template::{
    API_VERSION, CREATE_NAMESPACE, Extras, NAMESPACE_API_VERSION, bare_resource, in_template, local_resource,
    outside_template, queue_properties, resources, template,
};
pub use tree::{
    as_rewritten, left_out, require_no_copied_stand_in, tree, tree_like, without_usual_namespaces,
};
pub(super) use walk::Walk;
pub use walk::{FRAGMENT, declared_names, evaluate, glance, why_none};

#[cfg(test)]
mod tests;
pub use read::TARGET_PROPERTIES;

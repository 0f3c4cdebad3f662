//! What a resource's `lifecycle` tells Terraform to leave alone.

use crate::source::hcl::Body;
use crate::source::json::Location;

#[derive(Clone)]
pub struct Lifecycle {
    /// As in `min_size`, `profile[0].capacity` or `all`.
    pub ignored: Vec<String>,
    /// Whether it has `prevent_destroy`.
    pub is_protected: bool,
    pub resource: Location,
    pub block: Option<Location>,
    /// Of the attribute `ignore_changes`.
    pub list: Option<Location>,
}

impl Lifecycle {
    pub fn of(resource: &Body) -> Self {
        let block = resource.blocks_of("lifecycle").last();
        let list = block.and_then(|block| block.attribute("ignore_changes"));
        let items = list.map_or(Vec::new(), |list| match list.expression.as_array() {
            Some(items) => items.iter().cloned().collect(),
            None => vec![list.expression.clone()],
        });
        let name = |mut item: hcl_edit::expr::Expression| {
            hcl_edit::Decorate::decor_mut(&mut item).clear();
            item.to_string().replace(['"', '$', '{', '}', ' '], "")
        };
        Self {
            ignored: items.into_iter().map(name).collect(),
            is_protected: block
                .and_then(|block| block.attribute("prevent_destroy"))
                .is_some_and(|own| own.expression.as_bool() != Some(false)),
            resource: resource.at.clone(),
            block: block.map(|block| block.at.clone()),
            list: list.map(|list| list.at.clone()),
        }
    }

    /// Whether a change to `field` would be ignored, wholly or in part.
    pub fn ignores(&self, field: &str) -> bool {
        let steps = |path: &str| -> Vec<String> {
            path.split(['.', '[', ']']).filter(|step| !step.is_empty()).map(str::to_owned).collect()
        };
        let overlaps = |name: &String| steps(name).iter().zip(steps(field)).all(|(one, other)| *one == other);
        self.ignored.iter().any(|name| name == "all" || overlaps(name))
    }
}

//! Where a computed value comes from, which tells where an edit of it can go.

use std::collections::HashSet;
use std::rc::Rc;

use super::json::{Kind, Location, Node};

/// Of the expressions that lead to one value, and of the values that it is made from.
const MOST_KEPT: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Lineage {
    /// The values that it was computed from.
    pub inputs: Vec<Node>,
    pub opening: Option<Opening>,
    pub round: Option<Round>,
    /// A list in which each item is its own key.
    pub is_set: bool,
    /// An unknown value that is certain to be neither null nor empty, such as an id.
    pub is_filled: bool,
}

/// Where a value could be given in place of a default: a values file, a module's call, an object with optional keys.
#[derive(Clone, Debug)]
pub struct Opening {
    /// With an empty range for the end of a file.
    pub container: Location,
    pub key: String,
    /// What all who would see the new value have in common.
    pub anchor: Location,
    /// Whether it is declared as a string.
    pub is_text: bool,
    /// Whether no other environment reads the container.
    pub is_private: bool,
}

/// The round of a loop that made a block.
#[derive(Clone, Debug)]
pub struct Round {
    pub collection: Node,
    /// Among the collection's children.
    pub index: usize,
    /// The whole of the loop.
    pub block: Location,
}

/// A file, an offset in it, and the key of an opening there. A value has the marks of all that decides it.
pub type Mark = (usize, usize, String);

impl Location {
    pub fn mark(&self) -> Mark {
        (self.file, self.range.start, String::new())
    }
}

impl Opening {
    pub fn mark(&self) -> Mark {
        (self.anchor.file, self.anchor.range.start, self.key.clone())
    }
}

impl Node {
    pub fn with(mut self, change: impl FnOnce(&mut Lineage)) -> Self {
        change(Rc::make_mut(self.lineage.get_or_insert_default()));
        self
    }

    pub fn inputs(&self) -> &[Self] {
        self.lineage.as_ref().map_or(&[], |lineage| &lineage.inputs)
    }

    pub fn opening(&self) -> Option<&Opening> {
        self.lineage.as_ref()?.opening.as_ref()
    }

    pub fn round(&self) -> Option<&Round> {
        self.lineage.as_ref()?.round.as_ref()
    }

    pub fn is_set(&self) -> bool {
        self.lineage.as_ref().is_some_and(|lineage| lineage.is_set)
    }

    /// The deepest place that decides it.
    pub fn decided(&self) -> Option<&Location> {
        self.literal.as_ref().or(self.via.last())
    }

    /// As the value of the expression at `at`.
    pub fn reached_by(mut self, at: Option<Location>) -> Self {
        self.via.splice(..0, at);
        if self.via.len() > MOST_KEPT {
            self.via.remove(MOST_KEPT / 2);
        }
        self
    }

    pub fn made_from(self, inputs: &[Self]) -> Self {
        let mut leaves = self.inputs().to_vec();
        let mut open: Vec<&Self> = inputs.iter().rev().collect();
        while let Some(input) = open.pop().filter(|_| leaves.len() < MOST_KEPT) {
            open.extend(input.inputs().iter().chain(input.children().take(MOST_KEPT)));
            leaves.extend(input.as_input());
        }
        self.with(|lineage| lineage.inputs = leaves)
    }

    /// Without what it holds or is made from, so that no chain grows long. `None` if it is written nowhere.
    fn as_input(&self) -> Option<Self> {
        let lineage =
            self.opening().map(|opening| Lineage { opening: Some(opening.clone()), ..Lineage::default() });
        let bare = if self.children().next().is_some() { self.holding(Kind::Null) } else { self.clone() };
        (self.written().is_some() || lineage.is_some())
            .then(|| Self { lineage: lineage.map(Rc::new), ..bare })
    }

    /// As the value of a variable that could be given at `opening`. It still follows the one that it defaults to.
    pub fn with_opening(self, opening: Option<Opening>) -> Self {
        let Some(opening) = opening else { return self };
        let earlier = self.opening().and_then(|_| self.as_input());
        self.with(|lineage| {
            lineage.inputs.extend(earlier);
            lineage.opening = Some(opening);
        })
    }

    /// Of itself and of all that it holds.
    pub fn marks(&self) -> HashSet<Mark> {
        let (mut marks, mut seen, mut open) = (HashSet::new(), HashSet::new(), vec![self]);
        while let Some(node) = open.pop() {
            let looped_over = node.round().and_then(|round| round.collection.literal.as_ref());
            marks.extend(node.via.iter().chain(&node.literal).chain(looped_over).map(Location::mark));
            marks.extend(node.opening().map(Opening::mark));
            open.extend(node.inputs());
            if seen.insert(Rc::as_ptr(&node.kind)) {
                open.extend(node.children());
            }
        }
        marks
    }
}

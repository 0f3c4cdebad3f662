//! Where a computed value comes from, which tells where an edit of it can go.

use std::rc::Rc;

use super::json::{Kind, Location, Node};

/// Of the expressions that lead to one value, and of the values that it is made from.
const MOST_KEPT: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Lineage {
    /// The values that it was computed from.
    pub inputs: Vec<Node>,
    pub opening: Option<Vacancy>,
    pub round: Option<Round>,
    pub collection: Collection,
    /// For text or a number: what it was before `jsonencode`, a file's content before it is decoded, or more digits.
    pub behind: Option<Behind>,
    /// An unknown value that is certain to be neither null nor empty, such as an id.
    pub is_filled: bool,
}

/// Terraform tells these apart, although they look alike.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Collection {
    /// A tuple or an object, as brackets make them.
    #[default]
    Literal,
    /// A list or a map.
    Typed,
    /// A list in which each item is its own key.
    Set,
}

#[derive(Clone, Debug)]
pub enum Behind {
    Encoded(Node),
    File(String),
    Digits(super::terraform::Exact),
}

/// Where a value could be given in place of a default: a values file, a module's call, an object with optional keys.
#[derive(Clone, Debug)]
pub struct Vacancy {
    /// With an empty range for the end of a file.
    pub container: Location,
    pub key: String,
    /// Whether it is declared as a string.
    pub is_text: bool,
    /// Whether the container holds each value under the key `value`, as ARM's parameters do.
    pub is_wrapped: bool,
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

impl Node {
    pub fn with(mut self, change: impl FnOnce(&mut Lineage)) -> Self {
        change(Rc::make_mut(self.lineage.get_or_insert_default()));
        self
    }

    pub fn inputs(&self) -> &[Self] {
        self.lineage.as_ref().map_or(&[], |lineage| &lineage.inputs)
    }

    pub fn opening(&self) -> Option<&Vacancy> {
        self.lineage.as_ref()?.opening.as_ref()
    }

    pub fn round(&self) -> Option<&Round> {
        self.lineage.as_ref()?.round.as_ref()
    }

    pub fn collection(&self) -> Collection {
        self.lineage.as_ref().map_or(Collection::Literal, |lineage| lineage.collection)
    }

    pub fn into_collection(self, collection: Collection) -> Self {
        self.with(|lineage| lineage.collection = collection)
    }

    pub fn behind(&self) -> Option<&Behind> {
        self.lineage.as_ref()?.behind.as_ref()
    }

    /// Whether it is unknown, and yet certain to be neither null nor empty.
    pub fn is_filled(&self) -> bool {
        self.cause().is_some() && self.lineage.as_ref().is_some_and(|lineage| lineage.is_filled)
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
    pub fn with_opening(self, opening: Option<Vacancy>) -> Self {
        let Some(opening) = opening else { return self };
        let earlier = self.opening().and_then(|_| self.as_input());
        self.with(|lineage| {
            lineage.inputs.extend(earlier);
            lineage.opening = Some(opening);
        })
    }
}

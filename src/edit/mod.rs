//! What the edits of both clouds have in common: their result, their refusals, and the fields that tuning turns.

pub mod floors;
pub mod knob;
pub mod outline;

use crate::finding::{Id, Ids, Place};
use crate::words::quoted;

/// What an edit did, beyond what it was asked to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Applied {
    /// The first field of what it added.
    pub focus: Option<Place>,
    /// Side effects that the user should be told of.
    pub remarks: Vec<String>,
    /// A step or condition that it removed. Those after it have moved up by one.
    pub removed_part: Option<Ids>,
    /// Items whose parts were all exchanged for others.
    pub replaced: Vec<Id>,
}

impl Applied {
    pub fn focusing(place: Place) -> Self {
        Self { focus: Some(place), ..Self::default() }
    }

    pub fn remarking(remarks: impl IntoIterator<Item = String>) -> Self {
        Self { remarks: remarks.into_iter().collect(), ..Self::default() }
    }
}

/// Why an edit was not made. The design is then as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("That is no longer in the design.")]
    Gone,
    #[error("That does not apply here.")]
    Inapplicable,
    #[error("Fill in its missing values first.")]
    Unresolved,
    #[error("The group's minimum and maximum are only guessed. Enter them first.")]
    Guessed,
    #[error("The window must start in the future, and end after it starts.")]
    NotAWindow,
    #[error("The size must be above the group's minimum, and no more than its maximum.")]
    NotARaise,
    #[error("Type a name, or paste a resource id or a namespace's address.")]
    NotAName,
    #[error("Paste a whole resource id, which starts with /subscriptions/.")]
    NotAnId,
    #[error("That would leave a band with no width.")]
    ClosesABand,
    #[error(
        "These values change which conditions there are, and you have edited those. Undo the edits, or open the template again with its parameters."
    )]
    ConditionsEdited,
    #[error(
        "These values change which rules and tasks there are, and you have edited the group. Undo the edits, or open the files again with these values."
    )]
    ItemsEdited,
    #[error("These values change which rules {} has, and you have edited those. Undo the edits, or open the template again with its parameters.", quoted(.condition))]
    RulesEdited { condition: String },
}

impl From<Refusal> for String {
    fn from(refusal: Refusal) -> Self {
        refusal.to_string()
    }
}

/// Declares a cloud's `Value` enum: each value that can be set, with its type and the fields that it fills.
macro_rules! values {
    ($($(#[$doc:meta])* $name:ident($type:ty) => $($field:ident),+;)+) => {
        /// A new value for one field. The item or part that it is set on says whose field that is.
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum Value { $($(#[$doc])* $name($type)),+ }

        impl Value {
            /// The field that shows it, and then any others that it fills.
            pub fn fields(&self) -> &'static [Field] {
                match self { $(Self::$name(_) => &[$(Field::$field),+]),+ }
            }
        }
    };
}
pub(crate) use values;

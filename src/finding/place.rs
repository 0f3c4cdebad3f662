//! How a field of a policy is named. Findings, edits, controls, locks and source lines all meet here.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Names a condition, rule or task. It is never given to another in the same design.
pub type Id = u32;

/// An item and one of its parts, as in [`Place`].
pub type Ids = (Id, Id);

/// The policy as a whole.
pub const TOP: Ids = (0, 0);

/// One of a cloud's fields. Stored designs depend on its key.
pub trait Field: Copy {
    fn key(self) -> &'static str;
}

/// Declares an enum of [`Field`]s.
macro_rules! fields {
    ($(#[$doc:meta])* $name:ident { $($field:ident = $key:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($field),+ }

        impl $crate::finding::Field for $name {
            fn key(self) -> &'static str {
                match self { $(Self::$field => $key),+ }
            }
        }
    };
}
pub(crate) use fields;

/// A [`Field`] of any cloud, as it is stored. The default stands for a whole item or part.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(Cow<'static, str>);

impl Key {
    /// A key of a file that fills no field, such as a misspelt one.
    pub fn stray(key: &str) -> Self {
        Self(Cow::Owned(key.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_any<F: Field>(&self, fields: &[F]) -> bool {
        fields.iter().any(|field| self == field)
    }
}

impl<F: Field> From<F> for Key {
    fn from(field: F) -> Self {
        Self(Cow::Borrowed(field.key()))
    }
}

impl<F: Field> PartialEq<F> for Key {
    fn eq(&self, field: &F) -> bool {
        self.0 == field.key()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// An Azure profile, or an Alibaba rule, task or notification. 0 is the policy itself.
    pub item: Id,
    /// A rule of that profile, or a step or condition counted from 1. 0 is the item itself.
    pub part: Id,
    pub field: Key,
}

impl Place {
    pub fn new((item, part): Ids, field: impl Into<Key>) -> Self {
        Self { item, part, field: field.into() }
    }

    pub fn top(field: impl Into<Key>) -> Self {
        Self::new(TOP, field)
    }

    pub fn item(item: Id, field: impl Into<Key>) -> Self {
        Self::new((item, 0), field)
    }

    pub fn whole(ids: Ids) -> Self {
        Self::new(ids, Key::default())
    }

    pub fn ids(&self) -> Ids {
        (self.item, self.part)
    }

    pub fn with_field(&self, field: impl Into<Key>) -> Self {
        Self::new(self.ids(), field)
    }

    /// The place itself, and then each that contains it.
    pub fn outwards(&self) -> [Self; 4] {
        [self.clone(), Self::whole(self.ids()), Self::whole((self.item, 0)), Self::default()]
    }

    /// Follows the removal of a part that is known by its position. False if this place went with it.
    pub fn outlives(&mut self, (item, part): Ids) -> bool {
        let was_removed = self.ids() == (item, part);
        if self.item == item && self.part > part {
            self.part -= 1;
        }
        !was_removed
    }
}

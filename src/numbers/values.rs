//! A long column of numbers, in which NaN is a gap.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// JSON holds it as a list, with `null` for a gap. A binary format holds its bytes, which cost only a copy.
#[derive(Clone, Debug, Default)]
pub struct Values<T>(pub Vec<T>);

pub trait Number: Pod + Serialize + DeserializeOwned {
    const GAP: Self;
}

impl Number for f64 {
    const GAP: Self = Self::NAN;
}

impl Number for f32 {
    const GAP: Self = Self::NAN;
}

impl Number for i32 {
    const GAP: Self = 0;
}

impl Number for u8 {
    const GAP: Self = 0;
}

impl<T: Pod> Values<T> {
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T> Deref for Values<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Values<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> From<Vec<T>> for Values<T> {
    fn from(values: Vec<T>) -> Self {
        Self(values)
    }
}

/// Bit for bit, so that a gap equals a gap.
impl<T: Pod> PartialEq for Values<T> {
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
    }
}

impl<T: Pod> Eq for Values<T> {}

impl<T: Number> Serialize for Values<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            serializer.serialize_bytes(self.bytes())
        }
    }
}

impl<'de, T: Number> Deserialize<'de> for Values<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            let listed = Vec::<Option<T>>::deserialize(deserializer)?;
            Ok(Self(listed.into_iter().map(|value| value.unwrap_or(T::GAP)).collect()))
        } else {
            Ok(Self(bytemuck::pod_collect_to_vec(<&[u8]>::deserialize(deserializer)?)))
        }
    }
}

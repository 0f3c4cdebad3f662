//! How values travel between the page and the worker: in postcard, in which a column of numbers costs only a copy.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::design::{Document, Edit, Parts};
use crate::finding::{Finding, Fix, Place, Severity};
use crate::source::json;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    // Sized first, since growing a buffer of 100 MB would need twice that.
    let size = postcard::experimental::serialized_size(value).unwrap_or(0);
    postcard::to_extend(value, Vec::with_capacity(size)).expect("every message has lengths that are known")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    postcard::from_bytes(bytes)
        .map_err(|error| format!("The page and its worker do not agree ({error}). Reload the page."))
}

/// For a type that leaves fields out, which only a format with names can do.
#[derive(Clone)]
pub struct Json<T>(pub T);

impl<T: Serialize> Serialize for Json<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::json!(self.0).to_string())
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Json<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::typed(<&str>::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.parts().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_parts(Parts::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

type SentFinding = (String, Severity, Place, String, String, Vec<(String, Json<Vec<Edit>>)>);

impl Serialize for Finding<Edit> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fixes: Vec<_> = self.fixes.iter().map(|fix| (&fix.label, Json(&fix.edits))).collect();
        (self.code, self.severity, &self.place, &self.headline, &self.detail, fixes).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Finding<Edit> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (code, severity, place, headline, detail, fixes) = SentFinding::deserialize(deserializer)?;
        Ok(Self {
            code: lasting(code),
            severity,
            place,
            headline,
            detail,
            fixes: fixes.into_iter().map(|(label, edits)| Fix { label, edits: edits.0 }).collect(),
        })
    }
}

/// A finding's code lasts as long as the program. The page holds no checks, and so keeps each code as it first comes.
fn lasting(code: String) -> &'static str {
    thread_local! {
        static CODES: std::cell::RefCell<Vec<&'static str>> = const { std::cell::RefCell::new(Vec::new()) };
    }
    CODES.with_borrow_mut(|codes| {
        let index = codes.iter().position(|known| *known == code).unwrap_or(codes.len());
        codes.extend((index == codes.len()).then(|| &*code.leak()));
        codes[index]
    })
}

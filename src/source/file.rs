//! Bytes to text, and back to the same bytes.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::files;
use crate::message::Remark;

/// Text that was opened or pasted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// A byte-order mark is kept, as its first character.
    pub text: Arc<str>,
    /// `None` for pasted text.
    #[serde(default)]
    pub saved: Option<Saved>,
}

/// How a file was saved, so that it can be given back the same way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub name: String,
    pub encoding: Encoding,
    /// From where it was opened.
    #[serde(default)]
    pub folder: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    #[default]
    #[serde(rename = "utf-8")]
    Utf8,
    #[serde(rename = "utf-16le")]
    Utf16Le,
    #[serde(rename = "utf-16be")]
    Utf16Be,
    /// Some bytes could not be read, and U+FFFD stands in the text for them.
    #[serde(rename = "unknown")]
    Unknown,
}

/// UTF-8, or UTF-16 after its byte-order mark, as Windows PowerShell saves it. The mark is left out.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Encoding) {
    let (text, found, has_errors) = encoding_rs::UTF_8.decode(bytes);
    let encoding = if has_errors {
        Encoding::Unknown
    } else if found == encoding_rs::UTF_16LE {
        Encoding::Utf16Le
    } else if found == encoding_rs::UTF_16BE {
        Encoding::Utf16Be
    } else {
        Encoding::Utf8
    };
    (text, encoding)
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 | Self::Unknown => text.as_bytes().to_vec(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

impl File {
    pub fn read(path: &str, bytes: &[u8]) -> Self {
        let (name, folder) = (files::name_of(path).to_owned(), files::folder_of(path).to_owned());
        let (text, encoding) = decode(bytes);
        let mark = if encoding_rs::Encoding::for_bom(bytes).is_some() { "\u{feff}" } else { "" };
        Self { text: format!("{mark}{text}").into(), saved: Some(Saved { name, encoding, folder }) }
    }

    pub fn pasted(text: &str) -> Self {
        Self { text: text.into(), saved: None }
    }
}

impl Saved {
    pub fn path(&self) -> String {
        files::join(&self.folder, &self.name)
    }

    /// What to tell the user if some of the file could not be read.
    pub fn damage(&self) -> Option<Remark> {
        (self.encoding == Encoding::Unknown).then(|| Remark::NotUtf8(self.name.clone()))
    }
}

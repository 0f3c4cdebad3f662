//! A design as the part of a link from its `#`: the version, a full stop, and the packed design.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use super::stored::{VERSION, newer_version};
use super::{Design, Document};
use crate::limits;
use crate::message::{Gap, Remark};

/// Longer links are cut by chat and e-mail programs.
pub const LONGEST_SAFE: usize = 8000;

pub const DAMAGED: &str = "The link is damaged or was cut short. Ask for it again, or for the design file.";

#[derive(Clone, Debug, PartialEq)]
pub struct Linked {
    pub design: Design,
    pub has_checksum: bool,
}

impl Linked {
    /// What the receiver should be told.
    pub fn remarks(&self) -> Vec<Remark> {
        let unchecked = (!self.has_checksum).then_some(Remark::UncheckedLink);
        unchecked.into_iter().chain(self.design.withheld().map(Remark::Lacks)).collect()
    }
}

impl Design {
    pub fn has_secrets(&self) -> bool {
        let policies = [&self.policy].into_iter().chain(self.alternatives.iter().map(|other| &other.policy));
        policies.filter_map(|policy| policy.azure()).any(|setting| !setting.webhooks.is_empty())
    }

    /// A copy for someone else, which says what was left out of it.
    pub fn without_secrets(&self) -> Self {
        // A history holds a policy of its own, webhooks included.
        let mut design = Self { history: None, ..self.clone() };
        design.policy.withhold_secrets();
        for other in &mut design.alternatives {
            std::sync::Arc::make_mut(other).policy.withhold_secrets();
        }
        design
    }

    pub fn withheld(&self) -> Option<Gap> {
        self.policy.azure()?.withheld()
    }

    /// A link for a document or a comment, which holds no webhooks. The flag says that it lacks the recording,
    /// which would make it too long.
    pub fn short_link(&self, base: &str) -> (String, bool) {
        let base = base.split('#').next().unwrap_or_default();
        let is_small =
            self.load.recording.as_ref().is_none_or(|recording| recording.steps.len() <= LONGEST_SAFE);
        match is_small.then(|| self.fragment(false)) {
            Some(whole) if whole.len() <= LONGEST_SAFE || self.load.recording.is_none() => {
                (format!("{base}{whole}"), false)
            }
            _ => {
                let mut design = self.clone();
                design.load.use_shape(design.load.shape);
                design.settle();
                (format!("{base}{}", design.fragment(false)), true)
            }
        }
    }

    pub fn fragment(&self, with_secrets: bool) -> String {
        let design =
            if with_secrets { Self { history: None, ..self.clone() } } else { self.without_secrets() };
        let mut packed =
            miniz_oxide::deflate::compress_to_vec(Document::from(design).to_json().as_bytes(), 9);
        packed.extend(crate::checksum::of(&packed).to_be_bytes());
        format!("#v{VERSION}.{}", BASE64_URL_SAFE_NO_PAD.encode(packed))
    }
}

/// `None` if `text` is not a link or the fragment of one. Forgives what chat and e-mail programs do to a link:
/// percent-encoding, line breaks, and punctuation or a query after it.
pub fn read(text: &str) -> Option<Result<Linked, String>> {
    Some(unpacked(text)?.and_then(|unpacked| unpacked.read()))
}

/// The JSON in a link, which may be a thousand times as long as the link.
pub struct Unpacked {
    pub json: String,
    has_checksum: bool,
}

impl Unpacked {
    pub fn read(&self) -> Result<Linked, String> {
        Document::from_json(&self.json).map(|document| self.linked(document.design))
    }

    /// For when the JSON has been read elsewhere.
    pub fn linked(&self, design: Design) -> Linked {
        Linked { design, has_checksum: self.has_checksum }
    }
}

/// The first half of [`read`].
pub fn unpacked(text: &str) -> Option<Result<Unpacked, String>> {
    if ["{", "[", "//", "/*"].iter().any(|opening| text.trim_start().starts_with(opening)) {
        return None;
    }
    let decoded =
        percent_encoding::percent_decode_str(text).decode_utf8_lossy().replace(char::is_whitespace, "");
    let tail = decoded.rsplit('#').next()?.strip_prefix('v')?;
    let (version, data) = tail.split_once('.').unwrap_or((tail, ""));
    let data = data.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next()?;
    Some(match version.parse::<u64>().ok()? {
        newer if newer > VERSION => Err(newer_version(newer)),
        version => unpack(data, version > 1),
    })
}

fn unpack(data: &str, has_checksum: bool) -> Result<Unpacked, String> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(data).map_err(|_| DAMAGED)?;
    let packed = match bytes.split_last_chunk() {
        _ if !has_checksum => &bytes[..],
        Some((packed, checksum)) if crate::checksum::of(packed).to_be_bytes() == *checksum => packed,
        _ => return Err(DAMAGED.to_owned()),
    };
    let json =
        decompress_to_vec_with_limit(packed, limits::POLICY_BYTES).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => limits::exceeded(limits::POLICY_BYTES, "design in the link"),
            _ => DAMAGED.to_owned(),
        })?;
    Ok(Unpacked { json: String::from_utf8(json).map_err(|_| DAMAGED)?, has_checksum })
}

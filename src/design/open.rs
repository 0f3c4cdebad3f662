//! Opens anything that holds a policy: a link, a design file, Azure JSON or Alibaba JSON.

use std::collections::HashMap;

use super::{Design, Document, Policy};
use crate::azure::arm::Source;
use crate::azure::symbolic;
use crate::finding::Place;
use crate::json::{self, Node, Origins};
use crate::time::Minute;
use crate::{alibaba, limits};

/// One of the policies in the input.
#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    pub document: Document,
    /// The name of the setting or group.
    pub name: String,
    /// Whether the load came with it, and is not a sample made up for it.
    pub has_own_load: bool,
    /// The offset in the first text at which each field stands.
    offsets: HashMap<Place, usize>,
}

impl Opened {
    /// The line of a field in `text`, or else of what contains the field.
    pub fn line_of(&self, place: &Place, text: &str) -> Option<usize> {
        let nearby = [place.clone(), place.with_field(""), Place::item(place.item, ""), Place::default()];
        nearby
            .iter()
            .find_map(|place| self.offsets.get(place))
            .map(|offset| json::line_and_column(text, *offset).0)
    }

    fn new(name: String, policy: Policy, source: Option<Source>, origins: Origins, now: Minute) -> Self {
        let offsets = origins
            .into_iter()
            .filter(|(_, at)| at.file == 0)
            .map(|(place, at)| (place, at.range.start))
            .collect();
        Self {
            document: Document { design: Design::new(&name, policy, now), source },
            name,
            has_own_load: false,
            offsets,
        }
    }
}

/// Several texts are several replies of Alibaba's, or a template and its parameters.
/// `prepare` can give a template further parameters before it is read.
pub fn open(
    texts: &[&str],
    prepare: &dyn Fn(&mut Source) -> Result<(), String>,
    now: Minute,
) -> Result<Vec<Opened>, String> {
    // A template keeps its byte-order mark, so that it comes back as it was. Nothing else needs one.
    let lone = if let [text] = texts { Some(text.trim_start_matches('\u{feff}')) } else { None };
    let whole = |document: Document| {
        vec![Opened {
            name: document.design.name.clone(),
            document,
            has_own_load: true,
            offsets: HashMap::new(),
        }]
    };
    // A design file may hold a recording, so it has the larger limit.
    if let Some(text) = lone
        && is_design_file(text)
    {
        limits::within(text.len(), limits::METRICS_BYTES, "design file")?;
        // One with comments or trailing commas is read further down.
        if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
            return Document::from_json(text).map(whole);
        }
    }
    limits::within(texts.iter().map(|text| text.len()).sum(), limits::POLICY_BYTES, "policy file")?;
    if let Some(text) = lone
        && let Some(design) = Design::from_link(text)
    {
        return design.map(|design| whole(design.into()));
    }
    let parsed = texts
        .iter()
        .enumerate()
        .map(|(file, text)| json::parse_all(text, file).map_err(|error| not_json(text, &error)));
    let parsed: Vec<Vec<Node>> = parsed.collect::<Result<_, _>>()?;
    if let [only] = &parsed.concat()[..]
        && only.get("scalewright").is_some()
    {
        return Document::from_json(&only.to_value().to_string()).map(whole);
    }
    if parsed.iter().flatten().any(alibaba::is_alibaba) {
        let named = |(group, origins): (alibaba::Group, _)| {
            let name = if group.name == alibaba::UNNAMED && !group.id.is_empty() {
                group.id.clone()
            } else {
                group.name.clone()
            };
            Opened::new(name, Policy::Alibaba(group), None, origins, now)
        };
        return Ok(alibaba::read(&parsed.concat())?.into_iter().map(named).collect());
    }
    let (text, parameters) = match texts {
        [text] => (text, None),
        [parameters, text] if is_parameters_file(&parsed[0][0]) => (text, Some(parameters)),
        [text, parameters] if is_parameters_file(&parsed[1][0]) => (text, Some(parameters)),
        _ => {
            return Err(
                "Open one Azure file at a time, or a template together with its parameters file.".to_owned()
            );
        }
    };
    let mut source =
        Source { text: (*text).into(), parameters: parameters.map(|text| (*text).into()), setting: 0 };
    prepare(&mut source)?;
    let opened = source.open_all()?.into_iter().enumerate().map(|(setting, it)| {
        Opened::new(
            symbolic::readable(&it.setting.name),
            Policy::Azure(it.setting),
            Some(Source { setting, ..source.clone() }),
            it.origins,
            now,
        )
    });
    Ok(opened.collect())
}

fn is_design_file(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with("\"scalewright\""))
}

fn is_parameters_file(node: &Node) -> bool {
    node.get("resources").is_none() && node.get("parameters").is_some_and(Node::is_object)
}

/// Says what the text is, when it is a format that people will try and that is only written here.
fn not_json(text: &str, error: &json::SyntaxError) -> String {
    let declares = |opening: &str| {
        text.lines().any(|line| line.trim_start().starts_with("resource ") && line.contains(opening))
    };
    match () {
        () if text.trim_start().starts_with("```") => "This is wrapped in a Markdown code fence. Remove the lines of backticks.".to_owned(),
        () if declares("'Microsoft.") => "This is Bicep. Run `az bicep build` on it and open the JSON that it writes.".to_owned(),
        () if declares("\"azurerm_") => "This is Terraform, which cannot be opened. Open the output of `az monitor autoscale show` instead.".to_owned(),
        () => error.to_string(),
    }
}

impl Document {
    /// Whether `text` gives parameters for the template that is open.
    pub fn takes_as_parameters(&self, text: &str) -> bool {
        let waiting = self.source.as_ref().is_some_and(|source| source.text.contains("parameters("));
        waiting
            && json::parse(text, 0).is_ok_and(|node| is_parameters_file(&node))
            && !text.to_lowercase().contains("\"profiles\"")
    }
}

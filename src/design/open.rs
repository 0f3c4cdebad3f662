//! Opens anything that holds a policy: a link, a design file, Azure JSON or Alibaba JSON.

use std::collections::HashMap;

use super::{Design, Document, Policy, link};
use crate::azure::formats::arm::{Source, is_parameters_file};
use crate::azure::symbolic;
use crate::finding::Place;
use crate::source::json::{self, Node, Origins};
use crate::source::{File, Lines};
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
    /// What the user should know about the input.
    pub remarks: Vec<String>,
    /// The offset in the first text at which each field stands.
    offsets: HashMap<Place, usize>,
}

impl Opened {
    /// The line of a field in the first text, or else of what contains the field.
    pub fn line_of(&self, place: &Place, lines: &Lines) -> Option<usize> {
        let nearby =
            [place.clone(), Place::whole(place.ids()), Place::whole((place.item, 0)), Place::default()];
        nearby.iter().find_map(|place| self.offsets.get(place)).map(|offset| lines.at(*offset))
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
            remarks: Vec::new(),
            offsets,
        }
    }
}

/// Several files are several replies of Alibaba's, or a template and its parameters.
/// `prepare` can give a template further parameters before it is read.
pub fn open(
    files: &[File],
    prepare: &dyn Fn(&mut Source) -> Result<(), String>,
    now: Minute,
) -> Result<Vec<Opened>, String> {
    let mut all = policies_in(files, prepare, now)?;
    for opened in &mut all {
        opened.remarks.extend(files.iter().filter_map(|file| file.saved.as_ref()?.damage()));
    }
    Ok(all)
}

fn policies_in(
    files: &[File],
    prepare: &dyn Fn(&mut Source) -> Result<(), String>,
    now: Minute,
) -> Result<Vec<Opened>, String> {
    let texts: Vec<&str> = files.iter().map(|file| &*file.text).collect();
    // A template keeps its byte-order mark, so that it comes back as it was. Nothing else needs one.
    let lone = if let [text] = texts[..] { Some(text.trim_start_matches('\u{feff}')) } else { None };
    let with_remarks = |document: Document, remarks: Vec<String>| {
        vec![Opened {
            name: document.design.name.clone(),
            document,
            has_own_load: true,
            remarks,
            offsets: HashMap::new(),
        }]
    };
    let whole = |document: Document| {
        let remarks = Vec::from_iter(document.design.withheld());
        with_remarks(document, remarks)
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
        && let Some(linked) = link::read(text)
    {
        return linked.map(|linked| with_remarks(linked.design.into(), linked.remarks));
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
    if parsed.iter().flatten().any(alibaba::formats::is_alibaba) {
        let named = |(group, origins): (alibaba::Group, _)| {
            let name = if group.name == alibaba::formats::UNNAMED && !group.id.is_empty() {
                group.id.clone()
            } else {
                group.name.clone()
            };
            Opened::new(name, Policy::Alibaba(group), None, origins, now)
        };
        return Ok(alibaba::formats::read(&parsed.concat())?.into_iter().map(named).collect());
    }
    let (file, parameters) = match files {
        [file] => (file, None),
        [parameters, file] if is_parameters_file(&parsed[0][0]) => (file, Some(parameters)),
        [file, parameters] if is_parameters_file(&parsed[1][0]) => (file, Some(parameters)),
        _ => {
            return Err(
                "Open one Azure file at a time, or a template together with its parameters file.".to_owned()
            );
        }
    };
    let mut source = Source::new(file.clone());
    if let Some(parameters) = parameters {
        source.set_parameters_file(parameters.clone())?;
    }
    prepare(&mut source)?;
    let opened = source.read_all()?.into_iter().enumerate().map(|(setting, it)| {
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

//! Opens anything that holds a policy: a link, a design file, Terraform, Bicep, or either cloud's JSON.

use std::collections::BTreeMap;

use super::search::{Given, Search, is_code};
use super::{Document, Opened, Policy, configuration, foreign, link};
use crate::azure::formats::arm::{Source, is_parameters_file};
use crate::azure::symbolic;
use crate::source::files::Files;
use crate::source::json::{self, Node};
use crate::source::{File, Saved, terraform};
use crate::time::Minute;
use crate::{alibaba, limits};

/// Can give a template further parameters before it is read.
pub type Prepare<'a> = &'a dyn Fn(&mut Source) -> Result<(), String>;

/// Several files are a configuration, several replies of Alibaba's, or a template and its parameters.
pub fn open(files: &[File], prepare: Prepare, now: Minute) -> Result<Vec<Opened>, String> {
    if files.iter().any(|file| path_as_code(file).is_some()) {
        return in_tree(files, now);
    }
    if let Some(values) =
        files.iter().filter_map(|file| file.saved.as_ref()).find(|saved| holds_only_values(&saved.name))
    {
        return Err(format!(
            "{} holds only values. Open it together with the files that it is for, or open their folder.",
            values.name
        ));
    }
    in_texts(files, prepare, now)
}

pub fn holds_only_values(name: &str) -> bool {
    terraform::is_values_file(name) || name.ends_with(".bicepparam")
}

/// Every policy among files that have their paths.
pub fn in_tree(files: &[File], now: Minute) -> Result<Vec<Opened>, String> {
    let with_path =
        |file: &File| Some((path_as_code(file).or(file.saved.as_ref().map(Saved::path))?, file.clone()));
    let store: BTreeMap<String, File> = files.iter().filter_map(with_path).collect();
    if store.len() < files.len() {
        return Err("Two of the files have the same name. Open the folder that holds them.".to_owned());
    }
    let paths: Vec<String> = store.keys().cloned().collect();
    let mut search = Search::of(&Files::new(store), &paths, &Given::default(), now)?;
    if search.opened.is_empty() {
        return Err(search.emptiness());
    }
    for opened in &mut search.opened {
        let untold = search
            .unreadable
            .iter()
            .filter(|file| !opened.remarks.iter().any(|remark| remark.contains(&file.cause)));
        let remarks: Vec<String> =
            untold.map(|file| format!("{} was passed over. {}", file.path, file.cause)).collect();
        opened.remarks.extend(remarks);
    }
    Ok(search.opened)
}

/// Its path if it is Terraform or Bicep. Pasted code gets the usual name.
pub fn path_as_code(file: &File) -> Option<String> {
    if let Some(saved) = &file.saved {
        return is_code(&saved.name).then(|| saved.path());
    }
    let is_wrapped = ["{", "[", "```"].iter().any(|opening| file.text.trim_start().starts_with(opening));
    let declaration = file
        .text
        .lines()
        .find_map(|line| line.trim_start().strip_prefix("resource "))
        .filter(|_| !is_wrapped)?;
    Some(if declaration.trim_start().starts_with('"') { "main.tf" } else { "main.bicep" }.to_owned())
}

pub(super) fn in_texts(files: &[File], prepare: Prepare, now: Minute) -> Result<Vec<Opened>, String> {
    let explained =
        |cause| files.iter().find_map(|file| foreign::explanation(&file.text)).map_or(cause, str::to_owned);
    let mut all = policies_in(files, prepare, now).map_err(explained)?;
    for opened in &mut all {
        opened.remarks.extend(files.iter().filter_map(|file| file.saved.as_ref()?.damage()));
    }
    Ok(all)
}

fn policies_in(files: &[File], prepare: Prepare, now: Minute) -> Result<Vec<Opened>, String> {
    let texts: Vec<&str> = files.iter().map(|file| &*file.text).collect();
    // A template keeps its byte-order mark, so that it comes back as it was. Nothing else needs one.
    let lone = if let [text] = texts[..] { Some(text.trim_start_matches('\u{feff}')) } else { None };
    let whole = |document: Document| {
        let remarks = Vec::from_iter(document.design.withheld());
        vec![Opened::whole(document, remarks)]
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
        return linked.map(|linked| vec![Opened::whole(linked.design.into(), linked.remarks)]);
    }
    let parsed = texts.iter().enumerate().map(|(file, text)| json::parse_all(text, file));
    let parsed: Vec<Vec<Node>> = parsed.collect::<Result<_, _>>()?;
    match &parsed.concat()[..] {
        [only] if only.get("scalewright").is_some() => {
            Document::from_json(&only.to_value().to_string()).map(whole)
        }
        [only] if terraform::plan::is_shown_json(only) => {
            configuration::from_shown_json(only, &alone(&files[0]), now)
        }
        [only] if only.get("ROSTemplateFormatVersion").is_some() => Err("This is a ROS template.".to_owned()),
        documents if documents.iter().any(alibaba::formats::is_alibaba) => {
            let first = alone(&files[0]);
            let opened = |(group, origins): (alibaba::Group, _)| {
                Opened::new(group.title(), Policy::Alibaba(group), now).placed(
                    &origins,
                    &first,
                    Node::written,
                )
            };
            Ok(alibaba::formats::read(documents)?.into_iter().map(opened).collect())
        }
        _ => in_template(files, &parsed, prepare, now),
    }
}

fn in_template(
    files: &[File],
    parsed: &[Vec<Node>],
    prepare: Prepare,
    now: Minute,
) -> Result<Vec<Opened>, String> {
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
    let template = alone(file);
    let opened = source.read_all()?.into_iter().enumerate().map(|(setting, reading)| {
        let name = symbolic::readable(&reading.setting.name);
        let mut opened = Opened::new(name, Policy::Azure(reading.setting), now).placed(
            &reading.origins,
            &template,
            Node::written,
        );
        opened.document.source = Some(Source { setting, ..source.clone() });
        opened
    });
    Ok(opened.collect())
}

/// As the first of the files, with no path.
fn alone(file: &File) -> Files {
    let files = Files::new(BTreeMap::new());
    files.add("", file.clone());
    files
}

fn is_design_file(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with("\"scalewright\""))
}

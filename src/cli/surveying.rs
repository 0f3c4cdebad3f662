//! The commands `collect` and `survey`.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::arguments::{Common, Survey, SurveyStyle};
use super::disk::Disk;
use super::{Output, printable, remark};
use crate::assess::Verdict;
use crate::estate::{Cloud, Estate, Input, Lead, Shelf, Sorted, Source, Stream, Unread, collector, judging};
use crate::project::{Given, Project};
use crate::source::files::{Files, is_passed_over};
use crate::source::json::pretty;
use crate::{limits, words};

pub fn collect(cloud: Cloud) -> Output {
    Output::text(collector::script(cloud), false)
}

struct OnDisk(Vec<Input>);

impl Source for OnDisk {
    fn open(&self, input: usize) -> io::Result<Box<dyn Stream>> {
        Ok(Box::new(BufReader::new(File::open(&self.0[input].path)?)))
    }
}

pub fn survey(options: &Survey, common: &Common) -> Result<Output, String> {
    let (source, now) = (OnDisk(inputs(&options.paths)?), common.now());
    let mut shelf = Shelf::new(&source);
    let mut sorted = Sorted::of(&source.0, &mut shelf)?;
    let (mut projects, mut unread) = (Vec::new(), Vec::new());
    for files in sorted.code(&mut shelf, |entry| entry.member.is_some()) {
        projects.push(
            Project::search(&Files::new(files), "", &Given::default(), now)
                .map_err(|fault| fault.to_string())?,
        );
    }
    let replies: Vec<&Path> = sorted.replies.iter().map(|input| Path::new(&source.0[*input].path)).collect();
    for path in options.paths.iter().filter(|path| !replies.contains(&path.as_path())) {
        let disk = Disk::working_directory()?.reading(path).without(&replies);
        let (entry, files) = (disk.path_of(path), Files::new(disk.clone()));
        let given = common.given(&disk, &files)?;
        match if path.is_dir() {
            Project::search(&files, &entry, &given, now)
        } else {
            Project::at(&files, &entry, &given, now)
        } {
            Ok(project) => projects.push(project),
            Err(fault) if fault.is_of_request() => return Err(fault.to_string()),
            Err(fault) => unread.push(Unread::new(&path.to_string_lossy(), fault.trouble)),
        }
    }
    let (mut leads, unjoined) = sorted.joined(&projects, now);
    unread.extend(unjoined);
    if let Some(wanted) = &common.setting {
        leads.retain(|lead| lead.document.design.policy().name().eq_ignore_ascii_case(wanted));
    }
    if leads.is_empty() {
        unread.iter().for_each(|unread| remark(&format!("not read: {}", unread.words())));
        let named =
            common.setting.as_ref().map_or(String::new(), |name| format!(" named {}", words::quoted(name)));
        return Err(format!("There is no autoscale setting and no scaling group{named} in these files."));
    }
    let judge = if options.no_savings { judging::row } else { judging::improved_row };
    let rows =
        leads.par_iter().map_init(|| Shelf::new(&source), |shelf, lead: &Lead| judge(lead, shelf, now));
    let estate = Estate::of(rows.collect(), &unread);
    let text = match options.format {
        SurveyStyle::Text => printable(&(estate.lines().join("\n") + "\n")),
        SurveyStyle::Json => pretty(&estate.json()),
        SurveyStyle::Csv => estate.csv(),
        SurveyStyle::Html => estate.html(),
    };
    Ok(Output::text(text, estate.verdict() == Verdict::Fail))
}

/// Replies are often kept out of git, so files that it ignores count too.
fn inputs(paths: &[PathBuf]) -> Result<Vec<Input>, String> {
    let mut inputs = Vec::new();
    for path in paths {
        let name = path.to_string_lossy().into_owned();
        if path.metadata().map_err(|error| format!("{name} cannot be read: {error}."))?.is_file() {
            inputs.push(Input { path: name, root: String::new() });
            continue;
        }
        let is_own = |entry: &ignore::DirEntry| {
            entry.depth() == 0 || !is_passed_over(&entry.file_name().to_string_lossy())
        };
        let walk = ignore::WalkBuilder::new(path)
            .standard_filters(false)
            .filter_entry(is_own)
            .sort_by_file_name(Ord::cmp)
            .build();
        let files = walk.flatten().filter(|entry| entry.path().is_file()).take(limits::SURVEYED_FILES + 1);
        inputs.extend(
            files
                .map(|entry| Input { path: entry.path().to_string_lossy().into_owned(), root: name.clone() }),
        );
        if inputs.len() > limits::SURVEYED_FILES {
            return Err(format!(
                "{name} holds more than {} files. Name the folders that matter.",
                words::number(limits::SURVEYED_FILES as f64)
            ));
        }
    }
    Ok(inputs)
}

//! Helpers for the tests of every module.

use std::cell::Cell;
use std::fmt::Debug;
use std::io::Write;
use std::path::PathBuf;

use crate::design::Document;
use crate::export::{Export, Format, Request};
use crate::project::{self, Given, Opened, Project, dropped};
use crate::sim::Assumptions;
use crate::source::File;
use crate::source::files::Files;
use crate::time::{Span, at};
use crate::workload::{Answer, SeriesKey, Track, Workload};

/// A file or folder of other people's material, which is kept outside the repository.
/// Without it the calling test is skipped, and says so.
pub fn shared(path: &str) -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("SCALEWRIGHT_SHARED") else {
        // Written directly, because the test harness hides `eprintln!` in a test that passes.
        let thread = std::thread::current();
        writeln!(std::io::stderr(), "SKIPPED {}: SCALEWRIGHT_SHARED is not set", thread.name()?).ok()?;
        return None;
    };
    Some(PathBuf::from(folder).join(path))
}

pub fn shared_text(path: &str) -> Option<String> {
    Some(std::fs::read_to_string(shared(path)?).unwrap())
}

pub fn fixture(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The files of a folder of `tests/fixtures/sources`, each with its path there.
pub fn source_fixture(name: &str) -> Vec<File> {
    let root = PathBuf::from(format!("{}/tests/fixtures/sources/{name}", env!("CARGO_MANIFEST_DIR")));
    let (mut open, mut paths) = (vec![root.clone()], Vec::new());
    while let Some(path) = open.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => open.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => paths.push(path),
        }
    }
    paths.sort();
    let read = |path: &PathBuf| {
        File::read(path.strip_prefix(&root).unwrap().to_str().unwrap(), &std::fs::read(path).unwrap())
    };
    paths.iter().map(read).collect()
}

/// Property tests repeat exactly from run to run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

thread_local!(static MAY_SLEEP: Cell<bool> = const { Cell::new(true) });

pub fn may_sleep() -> bool {
    MAY_SLEEP.get()
}

/// What `run` gives as shipped, and what it gives with the scaler woken in every minute.
pub fn asleep_and_awake<T: Debug>(run: impl Fn() -> T) -> (String, String) {
    // As text, in which missing data equals itself.
    let asleep = format!("{:?}", run());
    MAY_SLEEP.set(false);
    let awake = format!("{:?}", run());
    MAY_SLEEP.set(true);
    (asleep, awake)
}

/// A Monday.
pub const START: &str = "2027-01-04";

/// A metric's values as runs of (minutes, value). NaN is missing data.
pub fn track(metric: &str, answer: Answer, runs: &[(usize, f64)]) -> Track {
    let work: Vec<f64> = runs.iter().flat_map(|(minutes, value)| vec![*value; *minutes]).collect();
    let bound = work.iter().copied().fold(0.0, f64::max);
    Track { grows: true, key: SeriesKey::of(metric), work, answer, ceiling: f64::INFINITY, bound }
}

pub fn workload(tracks: Vec<Track>) -> Workload {
    Workload::of_tracks(Span::lasting(at(START), tracks[0].work.len() as i64), tracks)
}

/// No metric lag and no resize delay, as the documented cases assume.
pub fn prompt() -> Assumptions {
    Assumptions { resize_delay: 0, ..Assumptions::new(0) }
}

/// The Friday before [`START`].
pub const NOW: &str = "2027-01-01";

/// As if dropped on the page. Each design keeps its files, so that it can be exported by itself.
pub fn open(files: &[File]) -> Result<Vec<Opened>, String> {
    let dropped = dropped::by_path(files.iter().cloned())?;
    let mut all = Project::dropped(&dropped, at(NOW))?.opened;
    let files = Files::new(dropped);
    for opened in all.iter_mut().filter(|opened| opened.document.origin.is_some()) {
        opened.document = project::keeping_files(&opened.document, Some(&files))?;
    }
    Ok(all)
}

pub fn open_one(text: &str) -> Document {
    open(&[File::pasted(text)]).unwrap().remove(0).document
}

/// The first setting in pasted text.
pub fn setting_in(text: &str) -> crate::azure::Setting {
    open_one(text).design.policy().azure().unwrap().clone()
}

impl Document {
    pub fn export(&self, format: Format) -> Result<Export, String> {
        let request = Request { format, may_share: true, ..Request::default() };
        self.exported(&request).map_err(|refusal| refusal.to_string())
    }

    pub fn take_values(&mut self, text: &str) -> Result<Vec<String>, String> {
        let mut all = self.origin.as_ref().unwrap().kept.as_ref().unwrap().files.clone();
        let path = format!("{}.parameters.json", all.len());
        all.insert(path.clone(), File::read(&path, text.as_bytes()));
        let given = Given { values_files: vec![path], ..Given::default() };
        project::values::give(self, &Files::new(all), &given, at(NOW))
    }

    pub fn type_value(&mut self, name: &str, text: &str) -> Result<Vec<String>, String> {
        let given = Given { typed: vec![(name.to_owned(), text.to_owned())], ..Given::default() };
        project::values::give(self, &project::files_of(self, None)?, &given, at(NOW))
    }
}

//! Helpers for the tests of every module.

use std::cell::Cell;
use std::fmt::Debug;
use std::io::Write;
use std::path::PathBuf;

use crate::load::{Answer, SeriesKey, Track, Workload};
use crate::sim::Assumptions;
use crate::time::{Span, at};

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
pub fn source_fixture(name: &str) -> Vec<crate::source::File> {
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
        crate::source::File::read(
            path.strip_prefix(&root).unwrap().to_str().unwrap(),
            &std::fs::read(path).unwrap(),
        )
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
    Workload {
        span: Span::lasting(at(START), tracks[0].work.len() as i64),
        tracks,
        demand: None,
        demand_binds: false,
        pinned: Vec::new(),
    }
}

/// No metric lag and no resize delay, as the documented cases assume.
pub fn prompt() -> Assumptions {
    Assumptions { resize_delay: 0, ..Assumptions::new(0, 0.2) }
}

/// The Friday before [`START`].
pub const NOW: &str = "2027-01-01";

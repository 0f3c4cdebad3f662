mod public;
mod tables;
mod weeks;
mod workbooks;

use super::*;
use crate::azure::catalogue;
use crate::time::{Span, at};
use crate::workload::import::Import;
use crate::workload::matching::{self, Match};
use crate::workload::{SeriesKey, Statistic, Watched};

fn open_with(bytes: impl AsRef<[u8]>, options: Options) -> Result<Import, Error> {
    read("test", bytes.as_ref(), &options, &mut |_| ()).series()
}

fn open(bytes: impl AsRef<[u8]>) -> Result<Import, Error> {
    open_with(bytes, Options::default())
}

/// The tidy file holds 75.5, 80 and 1,200.25, five minutes apart from 09:00 UTC on 13 February 2027.
#[track_caller]
fn assert_tidy(import: Result<Import, Error>) {
    let import = import.unwrap();
    let [Match::One(cpu)] = matches(&import, &[("NamespaceCpuUsage", Statistic::Average)])[..] else {
        panic!("no column feeds the CPU");
    };
    let recording = import.recording;
    assert_eq!(recording.span(), Span::lasting(at("2027-02-13 09:00"), 15));
    assert_eq!(recording.by_minute(cpu), [[75.5; 5], [80.0; 5], [1200.25; 5]].concat());
}

/// What feeds each of a Service Bus namespace's metrics.
fn matches(import: &Import, metrics: &[(&str, Statistic)]) -> Vec<Match> {
    let all = catalogue::all();
    let watched = |(name, statistic): &(&str, Statistic)| {
        let known = all.iter().copied().find(|metric| metric.name == *name);
        Watched { statistic: *statistic, ..Watched::new(SeriesKey::of(name), known) }
    };
    matching::match_all(&import.series, &metrics.iter().map(watched).collect::<Vec<_>>(), &all, false)
}

/// The values that feed the average CPU and memory, without the gaps.
fn cpu_and_memory(import: &Import) -> Vec<Vec<f64>> {
    let values = |found: Match| match found {
        Match::One(column) => {
            import.recording.columns[column].values.iter().copied().filter(|value| !value.is_nan()).collect()
        }
        Match::Nothing => Vec::new(),
        Match::Unclear(_) => panic!("the columns are unclear"),
    };
    let metrics = [("NamespaceCpuUsage", Statistic::Average), ("NamespaceMemoryUsage", Statistic::Average)];
    matches(import, &metrics).into_iter().map(values).collect()
}

#[track_caller]
fn assert_remarks_on(import: &Import, words: &str) {
    assert!(
        import.remarks.iter().any(|remark| remark.contains(words)),
        "{words:?} is not in {:?}",
        import.remarks
    );
}

//! Files as real tools and people saved them.

use super::*;
use crate::testing::shared;
use crate::time::DAY;

#[test]
fn every_public_metrics_file_opens() {
    let Some(folder) = shared("corpus") else { return };
    let open = |name: &str| open(std::fs::read(folder.join(name)).unwrap());
    for entry in std::fs::read_dir(folder.join("metrics")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name != "SOURCES.tsv" {
            open(&format!("metrics/{name}")).unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }
    let Import { recording, series, .. } = open("metrics/nab-elb-request-count.csv").unwrap();
    assert_eq!((recording.interval, recording.span().minutes() / DAY, series[0].profile.gaps), (300, 14, 8));
    assert_eq!(open("alibaba/DescribeMetricList.array-form.json").unwrap().recording.by_minute(0)[0], 99.52);
}

#[test]
fn awkward_files_give_their_six_cpu_values() {
    let Some(folder) = shared("faults/metrics") else { return };
    let open = |name: &str| {
        open(std::fs::read(folder.join(name)).unwrap()).unwrap_or_else(|error| panic!("{name}: {error}"))
    };
    let at_one_o_clock = "bytes-first.csv datadog2.csv grafana-units.csv la-perf.csv ps-fi.csv side-by-side.csv time-date.csv \
        units-row.csv zh-pm.csv hidden-first.xlsx xw-side-note.xlsx";
    let starts = at_one_o_clock
        .split_whitespace()
        .map(|name| (name, "13:00"))
        .chain([("hdr-offset.csv", "05:00"), ("serial.csv", "00:00")]);
    for (name, start) in starts {
        let import = open(name);
        assert_eq!(import.recording.span().start, at(&format!("2026-12-14 {start}")), "{name}");
        assert_eq!(cpu_and_memory(&import)[0], [41.5, 52.25, 63.5, 74.5, 85.5, 96.5], "{name}");
    }
    let referenced = cpu_and_memory(&open("character-reference.xlsx"));
    assert_eq!((referenced[0][0], referenced[1][0]), (90.0, 10.0));
    assert_eq!(open("date-time-week.xlsx").recording, open("date-time-week.csv").recording);
}

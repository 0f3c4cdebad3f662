//! Times the engine against a bare loop. The same code runs natively and as WebAssembly.

use std::hint::black_box;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::choice::Choice;
use crate::design::Design;
use crate::design::examples::Example;
use crate::sim::Aggregation;
use crate::time::{DAY, WEEK, YEAR, rfc3339};
use crate::workload::feed::{Basis, Feed};
use crate::workload::import::Content;
use crate::workload::{RecordedAt, Tolerance, Workload, reader};
use crate::{azure, search};

/// 2027-01-01.
const NOW: i64 = 29_979_360;
const ROUNDS: usize = 25;

/// `clock` gives milliseconds. The cases take turns, so that a busy moment costs each the same,
/// and every time is the fastest of its rounds.
/// `memory` gives the bytes that the program holds, where that can be told.
pub fn run(clock: &dyn Fn() -> f64, memory: &dyn Fn() -> Option<f64>) -> Result<Value, String> {
    let (azure, load) = prepared(Example::ArticleCpu, YEAR)?;
    let (alibaba, alibaba_load) = prepared(Example::Steps, YEAR)?;
    let (tenth, tenth_load) = prepared(Example::ArticleCpu, YEAR / 10)?;
    let tenfold_memory = memory_of_runs([(&tenth, &tenth_load, 100), (&azure, &load, 10)], memory);
    let hard = hard_cases(&azure, &load)?;
    let windowed: Vec<Design> = Aggregation::ALL
        .iter()
        .flat_map(|aggregation| [600, 12 * 3600].map(|window| with_window(&azure, *aggregation, window)))
        .collect();
    let trace = |design: &Design, load: &Workload| {
        drop(black_box(design.policy().play(load, &design.assumptions, None)))
    };
    let mut cases: Vec<Box<dyn Fn()>> = vec![
        Box::new(|| drop(black_box(bare_loop(&load.tracks[0].work)))),
        Box::new(|| trace(&azure, &load)),
        Box::new(|| drop(black_box(azure.run_on(&load)))),
        Box::new(|| trace(&alibaba, &alibaba_load)),
        Box::new(|| (0..10).for_each(|_| trace(&tenth, &tenth_load))),
    ];
    cases.extend(
        hard.iter().map(|(design, load)| Box::new(|| drop(black_box(design.run_on(load)))) as Box<dyn Fn()>),
    );
    cases.extend(windowed.iter().map(|design| Box::new(|| trace(design, &load)) as Box<dyn Fn()>));
    let mut times = vec![f64::INFINITY; cases.len()];
    for index in (0..ROUNDS).flat_map(|_| 0..cases.len()) {
        let start = clock();
        cases[index]();
        times[index] = times[index].min(clock() - start);
    }
    let [
        bare,
        year,
        with_totals,
        alibaba_year,
        ten_tenths,
        gaps,
        flaps,
        three_metrics,
        queue,
        ref windows @ ..,
    ] = times[..]
    else {
        return Err("A case is missing.".to_owned());
    };
    let long_against_short = Aggregation::ALL
        .iter()
        .zip(windows.chunks(2))
        .map(|(aggregation, pair)| (aggregation.wire(), pair[1] / pair[0]));
    let (week, _) = prepared(Example::ArticleCpu, WEEK)?;
    let start = clock();
    let runs = search::tune(&week, search::Request::usual(NOW), &mut |_| ())?.tried;
    let tuning = clock() - start;
    let month = month_with_history()?;
    let start = clock();
    let fitted_actions = crate::assess::history::calibrate(&month)?.actual;
    let fitting = clock() - start;
    Ok(json!({
        "bare_loop_ms": bare,
        "azure_year_ms": year,
        "azure_year_with_totals_ms": with_totals,
        "azure_against_bare": year / bare,
        "with_totals_against_bare": with_totals / bare,
        "gaps_with_totals_ms": gaps,
        "flapping_with_totals_ms": flaps,
        "three_metrics_with_totals_ms": three_metrics,
        "three_metrics_against_bare": three_metrics / bare,
        "queue_with_totals_ms": queue,
        "alibaba_year_ms": alibaba_year,
        "alibaba_against_bare": alibaba_year / bare,
        "long_against_short_window": long_against_short.collect::<Value>(),
        "tenfold_time": year / (ten_tenths / 10.0),
        "tenfold_memory": tenfold_memory,
        "tune_runs": runs,
        "tune_ms": tuning,
        "fit_actions": fitted_actions,
        "fit_30_days_ms": fitting,
    }))
}

/// The memory that a run of the second kind keeps, against one of the first. Each comes with how many are made.
fn memory_of_runs(
    kinds: [(&Design, &Arc<Workload>, usize); 2],
    memory: &dyn Fn() -> Option<f64>,
) -> Option<f64> {
    // All are kept, so that none can take the room of another.
    let mut kept = Vec::new();
    let [short, long] = kinds.map(|(design, load, count)| {
        kept.extend((0..count).map(|_| design.run_on(load)));
        let before = memory()?;
        kept.extend((0..count).map(|_| design.run_on(load)));
        Some((memory()? - before) / count as f64)
    });
    Some(long? / short?)
}

/// Years in which a scaler can hardly sleep: with gaps, with a scale-in that would flap, with three restless
/// metrics, and with a restless queue.
fn hard_cases(design: &Design, load: &Workload) -> Result<[(Design, Arc<Workload>); 4], String> {
    let mut gaps = load.clone();
    gaps.tracks[0]
        .work
        .chunks_mut(40)
        .for_each(|minutes| minutes.iter_mut().take(15).for_each(|work| *work = f64::NAN));
    let profile = &design.policy().azure().expect("the example is on Azure").profiles[0];
    let raised = [profile.setting_rule(&profile.rules[1], azure::Value::Threshold(70.0)).into()];
    let flapping = design.edited(&raised, NOW)?;

    let mut three = Example::Recommended.design(NOW);
    let rule = azure::Rule { metric: "ActiveMessages".to_owned(), ..profile.rules[0].clone() };
    let rule = azure::Rule { aggregation: Aggregation::Maximum, ..rule };
    three.apply([azure::Edit::AddRule { condition: profile.id, rule }], NOW)?;
    (three.load.minutes, three.load.noise) = (YEAR, 40.0);
    let restless = three.workload()?;
    let mut queue = Example::Queue.design(NOW);
    (queue.load.minutes, queue.load.noise) = (YEAR, 40.0);
    let arrivals = queue.workload()?;
    Ok([
        (design.clone(), Arc::new(gaps)),
        (flapping, Arc::new(load.clone())),
        (three, restless),
        (queue, arrivals),
    ])
}

/// The opening example with its own run as a recording. A capacity column leaves the most assumptions to search.
fn month_with_history() -> Result<Design, String> {
    let mut design = Example::default().design(NOW);
    design.load.minutes = 30 * DAY;
    let outcome = design.run()?;
    let (sizes, values) = (&outcome.trace.sizes, &outcome.trace.values);
    let row = |t: usize| {
        format!("{},{:.2},{:.2},{}\n", rfc3339(outcome.time(t)), values[0][t], values[1][t], sizes[t])
    };
    let table = "time,cpu,memory,units\n".to_owned() + &(0..sizes.len()).map(row).collect::<String>();
    let read = reader::read("month.csv", table.as_bytes(), &Default::default(), &mut |_| ());
    let Ok(Content::Series(import)) = read.result else { return Err("The month cannot be read.".to_owned()) };
    design.use_recording(
        &import,
        &Feed {
            columns: vec![Some(0), Some(1)],
            traffic: None,
            basis: Basis::RecordedAt(RecordedAt::Column(2)),
        },
    )?;
    design.take_history(&[])?;
    Ok(design)
}

fn with_window(design: &Design, aggregation: Aggregation, window: i64) -> Design {
    // A total is compared with a total, so that the thresholds mean the same at any length.
    let scale = if matches!(aggregation, Aggregation::Total | Aggregation::Count) {
        window as f64 / 60.0
    } else {
        1.0
    };
    let profile = &design.policy().azure().expect("the example is on Azure").profiles[0];
    let edits = profile.rules.iter().flat_map(|rule| {
        let values = [
            azure::Value::Window(window),
            azure::Value::Aggregation(aggregation),
            azure::Value::Threshold(rule.threshold * scale),
        ];
        values.map(|value| profile.setting_rule(rule, value).into())
    });
    design.edited(&edits.collect::<Vec<_>>(), NOW).expect("rules take these values")
}

/// With CPU as its only series, like the bare loop.
fn prepared(example: Example, minutes: i64) -> Result<(Design, Arc<Workload>), String> {
    let mut design = example.design(NOW);
    design.load.minutes = minutes;
    let mut load = design.load.clone();
    load.series.truncate(1);
    Ok((design, Arc::new(Workload::build(&load, Tolerance { used: 100.0, wait: None })?)))
}

/// One policy and nothing else: out above 75 and in below 25 on a 10-minute average, 1 to 8 units,
/// a 5-minute cooldown and the flapping check.
fn bare_loop(work: &[f64]) -> (Vec<f64>, Vec<i32>) {
    let (mut cpu, mut sizes) = (vec![0.0; work.len()], vec![0; work.len()]);
    let (mut size, mut sum, mut ready) = (2, 0.0, 10);
    for t in 0..work.len() {
        let average = sum / 10.0;
        if t >= ready && average > 75.0 && size < 8 {
            (size, ready) = (size * 2, t + 5);
        } else if t >= ready && average < 25.0 && size > 1 && average * 2.0 <= 75.0 {
            (size, ready) = (size / 2, t + 5);
        }
        (cpu[t], sizes[t]) = ((work[t] / f64::from(size)).min(100.0), size);
        sum += cpu[t] - if t >= 10 { cpu[t - 10] } else { 0.0 };
    }
    (cpu, sizes)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_bare_loop_does_the_engines_job() {
        let (mut design, load) = super::prepared(super::Example::ArticleCpu, super::WEEK).unwrap();
        (design.assumptions.metric_lag, design.assumptions.resize_delay) = (0, 0);
        assert_eq!(design.run_on(&load).unwrap().trace.sizes, super::bare_loop(&load.tracks[0].work).1);
    }
}

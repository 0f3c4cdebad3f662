//! Consumers of a queue.

use super::*;

const QUEUE: &str =
    "/subscriptions/s/resourceGroups/shop/providers/Microsoft.ServiceBus/namespaces/bus/queues/orders";

fn on_depth(threshold: f64) -> Value {
    setting("ActiveMessageCount", QUEUE, [("GreaterThan", threshold), ("LessThan", 10.0)])
}

/// One instance's worth all day, and three from 05:00 to 06:00.
fn arrivals(name: &str) -> String {
    table(name, "arrivals", 1440, 10, |t| {
        Some(if (300..360).contains(&t) { "180000" } else { "60000" }.to_owned())
    })
}

#[test]
fn no_part_of_a_sample_comes_from_a_threshold() {
    let [low, high] =
        [100.0, 1000.0].map(|threshold| expecting(&on_depth(threshold), json!([]))["load"].clone());
    assert_eq!(low, high);
    assert!(caveats(&simulated(&on_depth(100.0), &[])).contains(&"sample-load"));
}

#[test]
fn depth_and_wait_follow_from_the_arrivals_and_what_an_instance_works_off() {
    let file = arrivals("arrivals.csv");
    let flags = ["--metrics", &file, "--column", "arrivals=traffic", "--unit-serves", "60000"];
    let rows = run("simulate", &on_depth(100.0), &[&flags[..], &["--format", "csv"]].concat()).out;
    let cell = |t: usize, column: usize| {
        rows.lines().nth(1 + t).unwrap().split(',').nth(column).unwrap().parse::<f64>().unwrap()
    };
    assert_eq!([cell(299, 3), cell(300, 3), cell(301, 3)], [0.0, 60_000.0, 120_000.0]);
    // The rule sees 05:00 at 05:05, and a third instance serves from 05:08. The 480,000 that wait then take three instances 160 s.
    assert_eq!([cell(307, 1), cell(308, 1), cell(1439, 1)], [2.0, 3.0, 2.0]);
    let result = simulated(&on_depth(100.0), &flags);
    assert_eq!(result["summary"]["longest_wait_minutes"], 2.67);
    assert!(!caveats(&result).contains(&"sample-load"));
}

#[test]
fn a_wait_is_an_expectation_and_a_cause_of_incidents() {
    let file = arrivals("waits.csv");
    for (most, verdict) in [(3, "pass"), (2, "fail")] {
        let design = expecting(&on_depth(100.0), json!([{ "wait": { "most_minutes": most } }]));
        let result = simulated(
            &design,
            &["--metrics", &file, "--column", "arrivals=traffic", "--unit-serves", "60000"],
        );
        assert_eq!(result["verdict"], verdict);
        assert_eq!(
            result["incidents"][0]["message"]
                .as_str()
                .is_some_and(|text| text.contains("waited up to 2.7 min")),
            most == 2
        );
    }
}

#[test]
fn what_an_instance_works_off_is_measured_from_a_recording_with_a_backlog() {
    // Two instances take 100 a minute of the 400 that come.
    let file = table("backlog.csv", "arrivals,ActiveMessageCount,Capacity", 60, 1, |t| {
        Some(format!("400,{},2", 300 * (t + 1)))
    });
    let text = run("simulate", &on_depth(100.0), &["--metrics", &file, "--column", "arrivals=traffic"]).out;
    assert!(text.contains("Capacity (measured): One instance works off 50 messages a minute."), "{text}");
}

#[test]
fn consumers_stay_fully_busy_while_a_backlog_lasts() {
    let file = table("busy.csv", "arrivals", 20, 1, |t| Some(if t == 0 { "600" } else { "0" }.to_owned()));
    let rows = run(
        "simulate",
        &on_cpu(),
        &["--metrics", &file, "--queue", "--unit-serves", "100", "--format", "csv"],
    )
    .out;
    let cpu: Vec<&str> = rows.lines().skip(1).take(4).map(|row| row.split(',').nth(3).unwrap()).collect();
    assert_eq!(cpu, ["100", "100", "100", "0"]);
}

#[test]
fn a_recorded_depth_is_not_taken_for_arrivals() {
    let file = table("depth.csv", "ActiveMessageCount", 1440, 10, |_| Some("4000".to_owned()));
    let done = run("simulate", &on_depth(100.0), &["--metrics", &file, "--unit-serves", "100"]);
    assert_eq!(done.status, 2);
    assert!(done.err.contains("is the queue's depth"), "{}", done.err);
}

#[test]
fn overload_without_a_limit_on_the_wait_says_what_it_counts() {
    let flags =
        ["--metrics", &arrivals("unlimited.csv"), "--column", "arrivals=traffic", "--unit-serves", "60000"];
    assert!(caveats(&simulated(&on_depth(100.0), &flags)).contains(&"no-wait-limit"));
}

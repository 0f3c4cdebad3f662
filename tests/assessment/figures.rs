//! Prices, samples, missing data and events.

use super::*;

fn with_plan(sku: &str, properties: Value) -> Value {
    let plan = json!({ "type": "Microsoft.Web/serverfarms", "name": "shop-plan", "sku": { "name": sku }, "properties": properties });
    json!({ "resources": [plan, on_cpu()] })
}

#[test]
fn the_price_is_the_typed_one_or_the_declared_sizes_or_none() {
    let week = steady_week("price.csv");
    let month = |policy: &Value, flags: &[&str]| {
        simulated(policy, &[&["--metrics", &week, "--recorded-at", "2"], flags].concat())["summary"]["monthly_cost"].as_f64()
    };
    // Two instances for 730 hours, at Azure's 0.62 for Linux and 1.26 for Windows.
    let linux = with_plan("P3v3", json!({ "reserved": true }));
    assert_eq!(month(&linux, &[]), Some(905.2));
    assert_eq!(month(&with_plan("P3v3", json!({})), &[]), Some(1839.6));
    assert_eq!(month(&linux, &["--assume", "price=1"]), Some(1460.0));
    assert_eq!(month(&on_cpu(), &["--sku", "p3v3"]), Some(905.2));
    assert_eq!(month(&on_cpu(), &[]), None);
    assert_eq!(month(&linux, &["--assume", "currency=EUR"]), None);
    let text = run("simulate", &linux, &["--metrics", &week, "--recorded-at", "2"]).out;
    assert!(
        text.contains("Price (listed): $0.62 for each instance-hour: P3v3 Linux in East US, as of"),
        "{text}"
    );
}

#[test]
fn a_maximum_above_the_picked_sizes_ceiling_is_an_error() {
    let mut design = expecting(&on_cpu(), json!([]));
    design["policy"]["azure"]["profiles"][0]["maximum"] = json!(12);
    for (sku, status) in [("S1 Linux", 1), ("P1v3 Linux", 0)] {
        design["sku"] = json!(sku);
        assert_eq!(run("check", &design, &[]).status, status, "{sku}");
    }
}

#[test]
fn a_sample_is_named_and_passes_nothing() {
    let design = expecting(&on_cpu(), json!([{ "overload": { "most_minutes": 100_000 } }]));
    let result = simulated(&design, &[]);
    assert_eq!(
        (&result["verdict"], &result["expectations"][0]["status"]),
        (&json!("untested"), &json!("untested"))
    );
    assert_eq!(
        (caveats(&result), &result["summary"]["cost"]),
        (vec!["sample-load", "no-price"], &Value::Null)
    );
    let done = run("simulate", &design, &[]);
    assert!(
        done.status == 1 && done.out.starts_with("Verdict: untested.") && !done.out.contains('$'),
        "{}",
        done.out
    );
    assert_eq!(simulated(&design, &["--load", "business-week"])["verdict"], "pass");
}

#[test]
fn minutes_without_data_never_pass_and_what_is_seen_to_fail_fails() {
    let design = expecting(&on_cpu(), json!([{ "overload": { "most_minutes": 0 } }]));
    for (cpu, status) in [("40", "untested"), ("100", "fail")] {
        let gap = table(&format!("gap-{cpu}.csv"), "CpuPercentage", 7 * 1440, 1, |t| {
            (!(120..7 * 1440 - 60).contains(&t)).then(|| cpu.to_owned())
        });
        let result = simulated(&design, &["--metrics", &gap, "--recorded-at", "2"]);
        assert_eq!(
            (&result["summary"]["measured_minutes"], &result["verdict"]),
            (&json!(180), &json!(status))
        );
        assert!(caveats(&result).contains(&"missing-data") && result["expectations"][0]["passed"] == false);
    }
}

#[test]
fn a_recording_for_each_unit_needs_its_size() {
    let week = steady_week("size.csv");
    let refused = run("simulate", &on_cpu(), &["--metrics", &week]);
    assert!(refused.status == 2 && refused.err.contains("--recorded-at"), "{}", refused.err);
    assert!(caveats(&simulated(&on_cpu(), &["--metrics", &week, "--replay"])).contains(&"plain-replay"));
    // 50% of six instances needs three, and the rules go to five, where it is 60%.
    let with_size = table("capacity.csv", "CpuPercentage,Capacity", 1440, 60, |_| Some("50,6".to_owned()));
    assert_eq!(
        simulated(&on_cpu(), &["--metrics", &with_size])["activities"].as_array().unwrap().last().unwrap()["to"],
        5
    );
}

#[test]
fn a_sale_is_billed_once_and_the_month_is_an_ordinary_one() {
    let week = steady_week("sale.csv");
    let flags = [
        "--metrics",
        &week,
        "--recorded-at",
        "2",
        "--assume",
        "price=1",
        "--event",
        "2027-02-03/2027-02-04=4",
    ];
    let summary = &simulated(&on_cpu(), &flags)["summary"];
    // The rules hold four more than usual for the day of the sale, and then rest at one more for the four days left.
    assert_eq!(summary["monthly_cost"], 1460.0);
    assert!((180.0..204.0).contains(&summary["event_cost"].as_f64().unwrap()), "{summary}");
    assert!(
        (summary["cost"].as_f64().unwrap() - summary["event_cost"].as_f64().unwrap() - 336.0).abs() < 1e-6
    );
}

#[test]
fn the_month_has_its_weekends_however_long_the_run() {
    let month = |days: &str| {
        simulated(&on_cpu(), &["--load", "business-week", "--days", days])["summary"]["monthly_unit_hours"]
            .as_f64()
            .unwrap()
    };
    let week = month("7");
    assert!((month("2") - week).abs() < 1e-3);
    assert!((month("12") / week - 1.0).abs() < 0.02);
}

#[test]
fn free_memory_falls_with_the_load() {
    let gigabyte = 1_073_741_824.0;
    let mut policy =
        setting("Available Memory Bytes", PLAN, [("LessThan", gigabyte), ("GreaterThan", 3.0 * gigabyte)]);
    policy = json(
        &policy.to_string().replace("Microsoft.Web/serverfarms", "Microsoft.Compute/virtualMachineScaleSets"),
    );
    let rows = run("simulate", &policy, &["--format", "csv"]).out;
    let size_at = |hour: usize| {
        rows.lines().nth(1 + hour * 60).unwrap().split(',').nth(1).unwrap().parse::<u32>().unwrap()
    };
    assert!(size_at(3) == 2 && size_at(12) >= 7, "{} and {}", size_at(3), size_at(12));
}

#[test]
fn every_command_and_document_tells_the_same_figures_and_caveats() {
    let mut policy = json(
        &on_cpu()
            .to_string()
            .replace("Microsoft.Web/serverfarms", "Microsoft.Compute/virtualMachineScaleSets")
            .replace("CpuPercentage", "Percentage CPU"),
    );
    let old = scratch("assessment/same/old.json", policy.to_string());
    policy["properties"]["predictiveAutoscalePolicy"] = json!({ "scaleMode": "Enabled" });
    let new = scratch("assessment/same/new.json", policy.to_string());
    let day = table("same.csv", "Percentage CPU", 1440, 10, |t| {
        (t != 600).then(|| if t > 700 { "95" } else { "40" }.to_owned())
    });
    let load = ["--metrics", &day, "--recorded-at", "3"];
    let own = simulated(&policy, &load);
    assert_eq!(caveats(&own), ["missing-data", "predictive", "no-price", "part-of-week"]);

    let compared =
        json(&scalewright(&[&["diff", &old, &new, "--format", "json"], &load[..]].concat(), "").out);
    let tuned = json(&run("tune", &policy, &[&load[..], &["--format", "json"]].concat()).out);
    let after = &compared["settings"][0]["after"];
    for (figures, judged) in [(after, after), (&tuned["current"], &tuned)] {
        assert_eq!((&judged["verdict"], &judged["caveats"]), (&own["verdict"], &own["caveats"]));
        own["summary"]
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&figures[key], value, "{key}"));
    }
    for format in ["text", "markdown", "html"] {
        let text = run("simulate", &policy, &[&load[..], &["--format", format]].concat()).out;
        assert!(caveats(&own).iter().all(|code| text.contains(code)), "{text}");
        assert!(text.contains(&format!("{} min", own["summary"]["overloaded_minutes"])), "{text}");
    }
}

#[test]
fn a_stray_row_far_ahead_is_named_or_cut_off() {
    let day = std::fs::read_to_string(table("day.csv", "CpuPercentage", 1440, 60, |_| Some("50".to_owned())))
        .unwrap();
    let long = scratch("assessment/long.csv", day + "2028-06-01T00:00:00Z,20\n");
    let refused = run("simulate", &on_cpu(), &["--metrics", &long, "--replay"]);
    assert!(
        refused.err.contains("(line 2)") && refused.err.contains("2028-06-01T00:00:00Z (line 26)"),
        "{}",
        refused.err
    );
    assert_eq!(
        simulated(&on_cpu(), &["--metrics", &long, "--replay", "--days", "1"])["summary"]["minutes"],
        1440
    );
}

#[test]
fn a_table_may_have_as_many_series_as_the_limit_says() {
    let head: String = (0..249).map(|column| format!(",c{column}")).collect();
    let wide = table("wide.csv", &format!("CpuPercentage{head}"), 9, 1, |_| Some(["5"; 250].join(",")));
    assert_eq!(simulated(&on_cpu(), &["--metrics", &wide, "--replay"])["summary"]["minutes"], 9);
}

#[test]
fn a_shape_that_is_chosen_says_that_its_level_is_not() {
    assert!(caveats(&simulated(&on_cpu(), &["--load", "business-week"])).contains(&"assumed-level"));
}

#[test]
fn a_weekend_alone_passes_no_budget() {
    let saturday =
        table("saturday.csv", "CpuPercentage", 6 * 1440, 60, |t| (t >= 5 * 1440).then(|| "20".to_owned()));
    let design = expecting(&on_cpu(), json!([{ "monthly-cost": { "most": 9999 } }]));
    let result = simulated(&design, &["--metrics", &saturday, "--recorded-at", "2", "--sku", "P1v3"]);
    assert_eq!(result["expectations"][0]["status"], "untested");
}

#[test]
fn a_smaller_size_does_not_pass_on_what_the_larger_one_served() {
    let template = |sku: &str| {
        let plan = json!({ "type": "Microsoft.Web/serverfarms", "name": "shop-plan", "kind": "linux", "sku": { "name": sku }, "properties": { "reserved": true } });
        scratch(&format!("assessment/{sku}/main.json"), json!({ "resources": [plan, on_cpu()] }).to_string())
    };
    let expected = scratch(
        "assessment/expected.json",
        expecting(&on_cpu(), json!([{ "overload": { "most_minutes": 0 } }])).to_string(),
    );
    let flags = [
        "--with",
        &expected,
        "--metrics",
        &steady_week("sized.csv"),
        "--recorded-at",
        "2",
        "--format",
        "json",
    ];
    let done = scalewright(&[&["diff", &template("P2v3"), &template("P1v3")], &flags[..]].concat(), "");
    let setting = &json(&done.out)["settings"][0];
    assert_eq!([&setting["before"]["verdict"], &setting["after"]["verdict"]], ["pass", "untested"]);
    assert!(caveats(&setting["after"]).contains(&"other-size"));
}

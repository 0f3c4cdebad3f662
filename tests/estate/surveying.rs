//! The planted problems of `tests/validators/estates.py`, as the table tells them.

use crate::*;

fn with_code(collected: &Collected, fixture: &str) -> Value {
    survey(&[&collected.archive(), &in_project(&format!("tests/fixtures/sources/{fixture}"))])
}

/// The sizes that the stand-in's production had, minute by minute.
fn real_sizes(collected: &Collected, series: &str) -> Vec<f64> {
    let state = json(&collected.read("state.json"));
    let (_, own) =
        state["series"].as_object().unwrap().iter().find(|(key, _)| key.ends_with(series)).unwrap();
    serde_json::from_value(own["values"].clone()).unwrap()
}

fn assert_planted_problems(survey: &Value, stuck_sizes: &[f64]) {
    assert_eq!(survey["settings"][0]["name"], "stuck");
    let stuck = row(survey, "stuck");
    assert_eq!(stuck["verdict"], "fail");
    let hours = stuck_sizes.iter().filter(|size| **size == 4.0).count() as f64 / 60.0;
    assert!((stuck["hours_at_maximum"].as_f64().unwrap() - hours).abs() < 0.01, "{hours}: {stuck:#}");
    mentions(&stuck["concerns"], "At its maximum of 4");
    // It needed 5.1 instances, and its CPU could only show that it needed more than 4.
    assert_eq!(stuck["change"]["confirmed"], false);
    mentions(&row(survey, "sticky")["concerns"], "has not scaled in");
    mentions(&row(survey, "off")["concerns"], "switched off");

    let drift = row(survey, "drifted")["drift"].as_array().unwrap();
    assert_eq!(
        drift.iter().map(|change| (&change["from"], &change["to"])).collect::<Vec<_>>(),
        [(&"2".into(), &"4".into())]
    );

    let secret = row(survey, "secret");
    assert_eq!(secret["verdict"], "untested");
    assert!(
        ["summary", "saving", "hours_at_maximum", "agreement"].iter().all(|key| secret[key].is_null()),
        "{secret:#}"
    );
    mentions(&secret["caveats"], "not-collected");
    mentions(&survey["unread"], "could not be collected");
}

#[test]
fn an_azure_estate_shows_each_planted_problem() {
    let Some(azure) = Collected::azure() else { return };
    let survey = with_code(azure, "estate-azure");
    assert_eq!(survey["settings"].as_array().unwrap().len(), 6);
    assert_planted_problems(&survey, &real_sizes(azure, "stuck|ObservedCapacity|"));

    let (healthy, sizes) = (row(&survey, "healthy"), real_sizes(azure, "healthy|ObservedCapacity|"));
    assert_eq!((&healthy["verdict"], &healthy["sku"]), (&"pass".into(), &"P1v3".into()));
    assert!(healthy["agreement"].as_f64().unwrap() > 0.8, "{healthy:#}");
    let month = sizes.iter().sum::<f64>() / sizes.len() as f64 * 730.0;
    assert!(
        (healthy["summary"]["monthly_unit_hours"].as_f64().unwrap() / month - 1.0).abs() < 0.02,
        "{month}: {healthy:#}"
    );

    // It never scaled in, so its few actions cannot show that the model is right.
    let sticky = row(&survey, "sticky");
    assert!(sticky["saving"].as_f64().unwrap() > 0.0);
    assert_eq!(sticky["change"]["confirmed"], false);
    mentions(&sticky["caveats"], "unconfirmed");
}

#[test]
fn an_alibaba_estate_shows_each_planted_problem() {
    let Some(alibaba) = Collected::alibaba() else { return };
    let survey = with_code(alibaba, "estate-alibaba");
    assert_eq!(survey["settings"].as_array().unwrap().len(), 5);
    assert_planted_problems(&survey, &real_sizes(alibaba, "stuck|TotalInstanceCount"));
    assert_eq!(survey["unread"].as_array().unwrap().len(), 1);
    // No price is listed for it.
    assert!(row(&survey, "sticky")["saving"].is_null());
    assert_eq!(row(&survey, "sticky")["sku"], "ecs.g7.large");
}

#[test]
fn replies_give_the_same_table_in_any_folders_under_any_names_and_without_their_headings() {
    let Some(azure) = Collected::azure() else { return };
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("estate/scattered");
    std::fs::remove_dir_all(&folder).ok();
    for (index, (_, text)) in azure.replies().iter().enumerate() {
        let raw = if text.starts_with("{\"Of\"") { text.split_once('\n').unwrap().1 } else { text };
        scratch(&format!("estate/scattered/{}/{index}.txt", index % 3), raw);
    }
    let figures = |path: &str| {
        let survey = survey(&[path, "--no-savings"]);
        ["stuck", "sticky", "off", "healthy"]
            .map(|name| ["summary", "agreement", "concerns"].map(|key| row(&survey, name)[key].clone()))
    };
    assert_eq!(figures(folder.to_str().unwrap()), figures(&azure.archive()));
}

#[test]
fn a_repository_alone_gives_rows_without_figures() {
    let survey = survey(&[&in_project("tests/fixtures/sources/estate-azure")]);
    let only = row(&survey, "drifted");
    assert_eq!((&only["verdict"], &only["summary"]), (&"untested".into(), &Value::Null));
    mentions(&only["concerns"], "in the code only");
}

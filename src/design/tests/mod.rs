mod edits;
mod random_edits;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::examples::Example;
use super::*;
use crate::alibaba::formats::tasks;
use crate::azure::Webhook;
use crate::choice::Choice;
use crate::export::Format;
use crate::source::File;
use crate::testing::{NOW, fixture, open, open_one, seeded, shared_text};
use crate::time::{DAY, Span, at};

fn sizes(design: &Design) -> Vec<i32> {
    design.run().unwrap().trace.sizes
}

#[test]
fn every_example_survives_a_short_link_and_its_own_export() {
    for example in Example::ALL {
        let design = example.design(at(NOW));
        let link = format!("https://example.com/scalewright/{}", design.fragment(false));
        assert!(link.len() < 2000, "{example:?} needs {} characters", link.len());
        assert_eq!(open_one(&link).design, design);
        let export = Document::from(design.clone())
            .export(if example.is_alibaba() { Format::Tasks } else { Format::Template })
            .unwrap();
        let reopened = Design { policy: open_one(&export.text).design.policy, ..design.clone() };
        assert_eq!(sizes(&reopened), sizes(&design), "{example:?}");
    }
}

#[test]
fn a_design_file_edited_by_hand_may_have_comments_and_trailing_commas() {
    let document = Document::from(Example::Steps.design(at(NOW)));
    assert_eq!(open_one(&document.to_file().replace("\n}", ", // done\n}")), document);
}

#[test]
fn a_link_leaves_out_webhooks_unless_asked() {
    let mut design = Example::Recommended.design(at(NOW));
    design
        .policy
        .azure_mut()
        .webhooks
        .push(Webhook { uri: "https://example.com/?token=s3cret".to_owned(), properties: Vec::new() });
    assert_eq!(
        [false, true].map(|asked| open_one(&design.fragment(asked)).design.has_secrets()),
        [false, true]
    );
}

#[test]
fn what_cannot_be_opened_says_why() {
    use base64::Engine;
    let packed = miniz_oxide::deflate::compress_to_vec(&vec![b' '; crate::limits::POLICY_BYTES + 1], 1);
    let bomb = format!("#v1.{}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(packed));
    let link = Example::Recommended.design(at(NOW)).fragment(false);
    for (text, cause) in [
        (&link[..link.len() / 2], "cut short"),
        ("https://example.com/#v1", "cut short"),
        ("#v4.abcd", "from a newer Scalewright"),
        ("{\"scalewright\": 4}", "from a newer Scalewright"),
        (&bomb, "limit of 16 MB"),
        (&" ".repeat(crate::limits::POLICY_BYTES + 1), "limit of 16 MB"),
        ("{\n  \"profiles\": [}", "Line 2, column 16"),
        ("resource a 'Microsoft.Web/sites@2022-10-01' = {}", "no autoscale setting"),
        ("{\"metricTrigger\": {}}", "lone rule"),
        ("```json\n{}\n```", "Markdown code fence"),
        (
            &Document::from(Example::Steps.design(at(NOW))).to_file().replace("2027-01-04T", "04.01.2027 "),
            "dates must look like",
        ),
    ] {
        let error = open(&[File::pasted(text)]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_run_past_the_limits_is_refused_with_the_limit() {
    let refusal = |change: fn(&mut Design)| {
        let mut design = Example::Recommended.design(at(NOW));
        change(&mut design);
        design.run().err().unwrap()
    };
    assert!(refusal(|design| design.load.minutes = 400 * DAY + 1).contains("400 days"));
    assert!(
        refusal(|design| design.policy.azure_mut().profiles[0].rules[0].window = 8 * 86_400)
            .contains("7 days")
    );
    assert!(refusal(|design| design.policy.azure_mut().profiles[0].maximum = 1 << 40).contains("100000"));
}

#[test]
fn a_metric_named_like_a_formula_stays_text_in_the_csv() {
    let mut design = Example::Queue.design(at(NOW));
    design
        .policy
        .alibaba_mut()
        .alarms
        .iter_mut()
        .for_each(|alarm| alarm.conditions[0].metric = "=cmd(\"a\",1)".to_owned());
    design.settle();
    assert_eq!(
        design.run().unwrap().csv().lines().next(),
        Some("time,capacity,needed,\"'=cmd(\"\"a\"\",1) queue=orders\",wait")
    );
}

#[test]
fn service_bus_bills_each_clock_hour_at_its_highest_size() {
    let mut design = Example::BusinessHours.design(at(NOW));
    // 16 units serve from 06:03 until 21:03, which touches 16 clock hours on each of 5 days.
    assert_eq!(design.run().unwrap().summary.unit_hours, 80.0 * 16.0 + 88.0);
    design.assumptions.resize_delay = 0;
    assert_eq!(design.run().unwrap().summary.unit_hours, 75.0 * 16.0 + 93.0);
}

#[test]
fn an_outage_hides_the_metrics_and_not_the_demand() {
    let mut design = Example::Recommended.design(at(NOW));
    design.load.use_shape(crate::workload::Shape::Outage);
    let outcome = design.run().unwrap();
    let in_outage = (DAY + 9 * 60) as usize;
    assert!(
        outcome.trace.values[0][in_outage].is_nan()
            && outcome.workload.demand.as_ref().unwrap()[in_outage] > 2.0
    );
    assert!(outcome.explain(in_outage, &crate::time::Zone::utc()).outcome.contains("no data"));
}

#[test]
fn the_articles_template_climbs_and_descends_with_its_cpu_condition_on_wednesday() {
    let Some(text) = shared_text("corpus/azure/servicebus-docs-template.json") else { return };
    let design = open_one(&text).design;
    assert_eq!(design.policy.azure().unwrap().conditions().len(), 2);
    let wednesday = Span::lasting(design.load.span().start + 2 * DAY, DAY);
    let spans = design.policy.timetable(wednesday).unwrap().spans;
    assert_eq!(
        spans.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>(),
        ["Scale Out at 75% CPU and Scale In at 25% CPU"]
    );
    let mut walked = sizes(&design)[2 * DAY as usize..3 * DAY as usize].to_vec();
    walked.dedup();
    // Its short cooldowns make it overshoot, so it takes the ladder more than once.
    assert_eq!(walked[..7], [1, 2, 4, 8, 4, 2, 1]);
}

#[test]
fn the_articles_bare_profiles_jump_from_1_to_16_at_six() {
    let Some(text) = shared_text("corpus/azure/servicebus-docs-pascalcase-profiles.json") else { return };
    let outcome = open_one(&text).design.run().unwrap();
    let first = outcome.trace.events[0];
    assert_eq!(
        (first.from, first.to, crate::time::rfc3339(outcome.time(first.at))),
        (1, 16, "2027-01-04T06:00:00Z".to_owned())
    );
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(members) => members.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

proptest! {
#![proptest_config(seeded(600))]

#[test]
fn no_number_in_a_design_panics_or_hangs(
    example in prop::sample::select(Example::ALL),
    edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(vec![0.0, -1.0, 1.0, 0.5, 99_999.0, 4e9, 1e15, -1e300])), 1..4),
) {
    let mut design = example.design(at(NOW));
    design.load.minutes = 300;
    let mut file: Value = serde_json::from_str(&Document::from(design).to_json()).unwrap();
    for (index, number) in edits {
        **index.get_mut(&mut numbers(&mut file)) = crate::source::json::number(number);
    }
    if let Ok(document) = Document::from_json(&file.to_string()) {
        crate::exercise::document(&document, None);
        prop_assert_eq!(Document::from_json(&document.to_json()).unwrap(), document);
    }
}

}

#[test]
fn a_link_with_one_character_changed_is_refused_or_opens_as_it_was() {
    let design = Example::Steps.design(0);
    let whole = design.fragment(false);
    for at in 0..whole.len() {
        for letter in ["", "A", "_", "7", "1", "."] {
            let damaged = format!("{}{letter}{}", &whole[..at], &whole[at + 1..]);
            if let Some(Ok(linked)) = link::read(&damaged) {
                assert!(linked.design == design, "{letter} at {at}");
            }
        }
    }
}

#[test]
fn a_link_survives_what_mail_programs_do_to_it() {
    let design = Example::Steps.design(0);
    let whole = format!("https://example.com/{}", design.fragment(false));
    let (head, tail) = whole.split_at(72);
    for mangled in [
        format!("({whole})."),
        format!("<{whole}>"),
        format!("{whole}?utm_source=mail"),
        format!("{head}\r\n  {tail}"),
        format!("https://safe.example/?url={}&data=1", whole.replace('#', "%23").replace('-', "%2D")),
    ] {
        assert_eq!(
            link::read(&mangled),
            Some(Ok(link::Linked { design: design.clone(), has_checksum: true }))
        );
    }
}

#[test]
fn a_link_without_a_checksum_opens_and_says_so() {
    let linked = link::read(&fixture("editing/link-one-character-changed.txt")).unwrap().unwrap();
    assert!(linked.remarks()[0].to_string().contains("no checksum"));
}

#[test]
fn a_recording_that_version_1_keyed_in_english_still_feeds_its_rule() {
    let mut file: Value =
        serde_json::from_str(&Document::from(Example::ArticleCpu.design(at(NOW))).to_json()).unwrap();
    file["scalewright"] = json!(1);
    for rule in file["policy"]["azure"]["profiles"][0]["rules"].as_array_mut().unwrap() {
        rule["dimensions"] = json!([{ "name": "Replica", "operator": "NotEquals", "values": ["a", "b"] }]);
    }
    file["load"]["series"][0]["key"]["dimensions"] = json!("Replica is none of a, b");
    file["load"]["series"][0]["curve"] = json!({ "own": { "shape": "steady", "base": 42, "peak": 42 } });
    let design = open_one(&file.to_string()).design;
    assert_eq!(design.load.series[0].key.dimensions, "Replica!=a, b");
    assert!(matches!(design.load.series[0].curve, crate::workload::Curve::Own { peak: 42.0, .. }));
    assert!(
        design
            .run()
            .unwrap()
            .csv()
            .starts_with("time,capacity,needed,\"NamespaceCpuUsage Replica is none of a, b\"")
    );
}

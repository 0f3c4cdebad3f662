//! Takes input through everything that can be done with it, for property tests and the fuzzer.

use crate::design::Document;
use crate::review::Review;
use crate::time::Zone;

/// 2027-01-01.
const NOW: i64 = 29_979_360;

pub fn document(document: &Document) {
    let outcome = document.design.run().ok();
    for finding in Review::of(&document.design, outcome.as_ref(), NOW).findings {
        finding.fixes.iter().for_each(|fix| drop(document.design.edited(&fix.edits, NOW)));
    }
    for format in document.formats() {
        document.export(format, None).ok();
    }
    document.design.policy().schedules(NOW);
    if let Some(outcome) = outcome.map(std::sync::Arc::new) {
        outcome.explain(outcome.minutes() - 1, &Zone::utc());
        (0..outcome.trace.events.len().min(20)).for_each(|event| drop(outcome.describe(event, &Zone::utc())));
        let view = crate::chart::View {
            minutes: 0..outcome.minutes(),
            zone: Zone::utc(),
            width: 300.0,
            height: 300.0,
            ratio: 1.0,
        };
        crate::chart::Stack::of(&crate::chart::Plot::new(outcome, None), &view);
    }
}

/// One of the parsers by name, on any bytes.
#[cfg(fuzzing)]
pub fn parser(name: &str, bytes: &[u8]) {
    use crate::alibaba::cron::Cron;
    let text = crate::source::decode(bytes).0;
    let open = |text: &str| {
        for mut opened in
            crate::design::open(&[crate::source::File::pasted(text)], &|_| Ok(()), NOW).unwrap_or_default()
        {
            opened.document.design.load.minutes = 60;
            document(&opened.document);
        }
    };
    match name {
        "cron" => [Cron::effective(&text), Cron::task(&text)]
            .iter()
            .flatten()
            .for_each(|cron| drop((cron.sentence(), cron.as_weekly(), cron.on_clock(0)))),
        "durations" => drop((
            crate::time::duration::parse_typed(&text),
            crate::time::parse_instant(&text),
            crate::time::TimeOfDay::parse(&text),
        )),
        "metrics" => drop(crate::load::reader::read("", bytes, &Default::default(), &mut |_| ())),
        "terraform" | "bicep" => {
            let file =
                crate::source::File::read(if name == "bicep" { "main.bicep" } else { "main.tf" }, bytes);
            for mut opened in
                crate::design::open::in_tree(&[file], NOW).unwrap_or_default().into_iter().take(3)
            {
                opened.document.design.load.minutes = 60;
                document(&opened.document);
            }
        }
        "expressions" => {
            let setting = serde_json::json!({"type": "Microsoft.Insights/autoscaleSettings", "name": format!("[{text}]"), "properties": {"profiles": format!("[{text}]")}});
            open(
                &serde_json::json!({"variables": {"a": [1, {"b": "c"}]}, "resources": [setting]}).to_string(),
            );
        }
        // Mutating a deflated stream finds nothing, so the same bytes are also tried as what a link holds.
        _ => [text.to_string(), format!("#v1.{text}")].iter().for_each(|text| open(text)),
    }
}

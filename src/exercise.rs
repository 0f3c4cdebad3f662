//! Takes input through everything that can be done with it, for property tests and the fuzzer.

use crate::design::Document;
use crate::export::Request;
use crate::project::{Project, dropped};
use crate::source::File;
use crate::source::files::Files;
use crate::time::Zone;

/// 2027-01-01.
const NOW: i64 = 29_979_360;

pub fn document(document: &Document, files: Option<&Files>) {
    let outcome = document.design.run().ok();
    for finding in crate::assess::findings(&document.design, outcome.as_ref(), NOW) {
        finding.fixes.iter().for_each(|fix| drop(document.design.edited(&fix.edits, NOW)));
    }
    for format in document.formats() {
        document.exported(&Request { format, files, ..Request::default() }).ok();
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
        crate::chart::Stack::of(&crate::chart::Plot::new(outcome), &view);
    }
}

/// Opens files as the page does, and works with the first few policies in them.
pub fn files(all: Vec<File>) {
    let Ok(dropped) = dropped::by_path(all) else { return };
    let project = Project::dropped(&dropped, NOW).unwrap_or_default();
    let files = Files::new(dropped);
    for mut opened in project.opened.into_iter().take(3) {
        opened.document.design.load.minutes = 60;
        document(&opened.document, Some(&files));
    }
}

/// Bytes under each name that has a reader of its own, beside Terraform that asks for them, and as a value in ROS.
pub fn companions(bytes: &[u8]) {
    let caller = r#"
        module "other" { source = "example/autoscale/azurerm" }
        resource "azurerm_monitor_autoscale_setting" "web" {
          name = yamldecode(file("values.yaml")).name
        }
    "#;
    for path in ["terragrunt.hcl", "more.tf.json", "values.yaml", ".terraform/modules/modules.json"] {
        files(vec![File::read(path, bytes), File::read("main.tf", caller.as_bytes())]);
    }
    let stack = "ROSTemplateFormatVersion: 2015-09-01\nResources:\n a:\n  Type: ALIYUN::ESS::ScalingGroup\n  Properties:\n   MaxSize: ";
    files(vec![File::read("stack.yml", &[stack.as_bytes(), bytes].concat())]);
}

/// One of the parsers by name, on any bytes.
#[cfg(fuzzing)]
pub fn parser(name: &str, bytes: &[u8]) {
    use crate::alibaba::cron::Cron;
    let text = crate::source::decode(bytes).0;
    let paste = |text: &str| files(vec![File::pasted(text)]);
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
        "metrics" => drop(crate::workload::reader::read("", bytes, &Default::default(), &mut |_| ())),
        "terraform" => files(vec![File::read("main.tf", bytes)]),
        "bicep" => files(vec![File::read("main.bicep", bytes)]),
        "companions" => companions(bytes),
        "expressions" => {
            let setting = serde_json::json!({"type": "Microsoft.Insights/autoscaleSettings", "name": format!("[{text}]"), "properties": {"profiles": format!("[{text}]")}});
            paste(
                &serde_json::json!({"variables": {"a": [1, {"b": "c"}]}, "resources": [setting]}).to_string(),
            );
        }
        // Mutating a deflated stream finds nothing, so the same bytes are also tried as what a link holds.
        _ => [text.to_string(), format!("#v1.{text}")].iter().for_each(|text| paste(text)),
    }
}

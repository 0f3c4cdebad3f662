//! The command `calibrate`.

use serde_json::{Value, json};

use super::arguments::{self, Common};
use super::commands::output;
use super::disk::Destination;
use super::{Output, input, remark};
use crate::assess::history::{self, Calibration, Kind, Miss};
use crate::choice::Choice;
use crate::design::{Design, Document};
use crate::source;
use crate::time::rfc3339;

pub fn calibrate(options: &arguments::Calibrate, common: &Common) -> Result<Output, String> {
    let destination = options.out.as_deref().map(Destination::at).transpose()?;
    let (source, opened) = common.open_one(&options.policy)?;
    let document = opened.document;
    let mut design = options.load.applied(&document.design, common.now(), true)?;
    let read = |path: &std::path::PathBuf| {
        Ok((path.display().to_string(), source::decode(&input::read(path)?).0.into()))
    };
    let logs: Vec<(String, String)> = options.history.iter().map(read).collect::<Result<_, String>>()?;
    if design.history.is_none() || !logs.is_empty() || options.load.metrics.is_some() {
        let flags = |cause| {
            if logs.is_empty() { format!("{cause} The flags are --metrics and --history.") } else { cause }
        };
        for text in design.take_history(&logs).map_err(flags)? {
            remark(&format!("note: {text}"));
        }
    }
    let calibration = history::calibrate(&design)?;
    let lines = as_lines(&design, &calibration);
    let json = as_json(&design, &calibration);
    if let Some(destination) = &destination {
        design.assumptions = calibration.fitted;
        super::save_design(destination, &Document { design, ..document }, &source.files, options.keep_files)?;
    }
    Ok(output(options.format, json, lines, false))
}

fn as_lines(design: &Design, calibration: &Calibration) -> Vec<String> {
    let fitted = &calibration.fitted;
    let mut lines = vec![format!("Agreement is {}.", calibration.words(false))];
    let changes = calibration.changes(&design.assumptions);
    if !changes.is_empty() {
        lines.push(format!("With these assumptions it is {}:", calibration.words(true)));
        lines.extend(changes.iter().map(|which| {
            format!("  {}: {} → {}", which.wire(), design.assumptions.get(*which), fitted.get(*which))
        }));
    }
    lines.extend(calibration.remarks.clone());
    for miss in &calibration.misses {
        let who = if miss.kind == Kind::NotTaken { "only the model" } else { "production" };
        lines.push(
            format!(
                "{}  {:>3} → {:<3}  {who}. {} {}",
                rfc3339(miss.time),
                miss.from,
                miss.to,
                miss.cause,
                miss.saw
            )
            .trim_end()
            .to_owned(),
        );
    }
    lines
}

fn as_json(design: &Design, calibration: &Calibration) -> Value {
    let miss = |miss: &Miss| json!({ "time": rfc3339(miss.time), "from": miss.from, "to": miss.to, "cause": miss.cause, "saw": miss.saw });
    let misses =
        |kind: Kind| calibration.misses.iter().filter(|miss| miss.kind == kind).map(miss).collect::<Value>();
    let value = |text: String| serde_json::from_str::<Value>(&text).unwrap_or(text.into());
    json!({
        "actual": calibration.actual,
        "matched_before": calibration.matched_before,
        "matched": calibration.matched,
        "agreement": calibration.agreement(),
        "agreement_before": calibration.agreement_before(),
        "is_evidence": calibration.is_evidence,
        "assumptions": Calibration::fitted_keys(design).map(|which| (which.wire(), value(calibration.fitted.get(which)))).collect::<Value>(),
        "unexplained": misses(Kind::Unexplained),
        "not_taken": misses(Kind::NotTaken),
        "uncounted": misses(Kind::Uncounted),
        "remarks": calibration.remarks,
        "summary_to_share": calibration.anonymous_summary(design),
    })
}

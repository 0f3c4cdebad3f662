//! Each command, from its arguments to its output.

use serde_json::{Value, json};

use super::arguments::{self, Common, Style};
use super::{Output, printable, remark};
use crate::design::Document;
use crate::design::examples::Example;
use crate::source::json::pretty;
use crate::time::{Span, rfc3339};

pub fn output(style: Style, json: Value, lines: Vec<String>, failed: bool) -> Output {
    let text = if style == Style::Json { pretty(&json) } else { printable(&(lines.join("\n") + "\n")) };
    Output::text(text, failed)
}

pub fn schedule(options: &arguments::Schedule, common: &Common) -> Result<Output, String> {
    let timetable = common
        .open_one(&options.policy)?
        .1
        .document
        .design
        .policy()
        .timetable(Span::lasting(options.from, options.days))?;
    let clock = |at| options.zone.format(at, "%a %Y-%m-%d %H:%M");
    let mut lines = vec![format!("Times are in {}.", options.zone.name())];
    lines.extend(timetable.spans.iter().map(|entry| {
        format!(
            "{}  to  {}  {} ({})",
            clock(entry.when.start),
            clock(entry.when.end),
            entry.name,
            entry.effect
        )
    }));
    lines.extend(
        timetable
            .firings
            .iter()
            .map(|entry| format!("{}  {} runs ({})", clock(entry.when), entry.name, entry.effect)),
    );
    let json = json!({
        "spans": timetable.spans.iter().map(|entry| json!({ "start": rfc3339(entry.when.start), "end": rfc3339(entry.when.end), "name": entry.name })).collect::<Value>(),
        "firings": timetable.firings.iter().map(|entry| json!({ "time": rfc3339(entry.when), "name": entry.name })).collect::<Value>(),
    });
    Ok(output(options.format, json, lines, false))
}

pub fn link(options: &arguments::Link, common: &Common) -> Result<Output, String> {
    let design = common.open_one(&options.policy)?.1.document.design;
    let link = format!(
        "{}{}",
        options.page.base.split('#').next().unwrap_or_default(),
        design.fragment(options.with_webhooks)
    );
    if design.has_secrets() && !options.with_webhooks {
        remark(
            "note: Webhooks are left out, since their addresses often hold secrets. --with-webhooks keeps them.",
        );
    }
    if link.len() > crate::design::link::LONGEST_SAFE {
        remark(
            "note: The link is long enough for chat and e-mail programs to cut it. Share `export --to design` instead.",
        );
    }
    Ok(Output::text(link + "\n", false))
}

pub fn example(example: Example, common: &Common) -> Output {
    Output::text(Document::from(example.with_expectation(common.now())).to_file(), false)
}

#[cfg(feature = "benchmark")]
pub fn benchmark() -> Result<Output, String> {
    let start = std::time::Instant::now();
    let resident = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let kilobytes = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
        Some(kilobytes.parse::<f64>().ok()? * 1024.0)
    };
    Ok(Output::text(
        pretty(&crate::benchmark::run(&|| start.elapsed().as_secs_f64() * 1000.0, &resident)?),
        false,
    ))
}

pub fn completions(shell: clap_complete::Shell) -> Output {
    let mut bytes = Vec::new();
    clap_complete::generate(
        shell,
        &mut <arguments::Arguments as clap::CommandFactory>::command(),
        "scalewright",
        &mut bytes,
    );
    Output { bytes, status: 0, is_styled: false }
}

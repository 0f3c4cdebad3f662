//! The command line: a thin shell around the same code that the page runs.

mod arguments;
mod calibrating;
mod checking;
mod commands;
mod designing;
mod diffing;
mod disk;
mod exporting;
mod input;
mod metrics;
mod policies;
mod simulating;
mod surveying;
mod tuning;
mod values;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;

use crate::design::Document;
use crate::export::{Format, Request};
use crate::source::files::Files;

/// What a command prints, and its exit status.
struct Output {
    bytes: Vec<u8>,
    status: u8,
    /// Whether it holds colours, which only a terminal gets.
    is_styled: bool,
}

impl Output {
    fn text(text: String, failed: bool) -> Self {
        Self { bytes: text.into_bytes(), status: failed.into(), is_styled: false }
    }

    fn print(&self) -> std::io::Result<()> {
        if self.is_styled {
            anstream::stdout().write_all(&self.bytes)
        } else {
            std::io::stdout().write_all(&self.bytes)
        }
    }
}

/// Runs the `scalewright` command with the process's arguments.
///
/// The status is 0 when done, 1 for an error finding or a failed expectation, and 2 for input that cannot be used.
pub fn main() -> ExitCode {
    let Arguments { command, common } = Arguments::parse();
    let result = match &command {
        Command::Check(options) => checking::check(options, &common),
        Command::Diff(options) => diffing::diff(options, &common),
        Command::Completions { shell } => Ok(commands::completions(*shell)),
        Command::Schedule(options) => commands::schedule(options, &common),
        Command::Simulate(options) => simulating::simulate(options, &common),
        Command::Design(options) => designing::design(options, &common),
        Command::Collect { cloud } => Ok(surveying::collect(*cloud)),
        Command::Survey(options) => surveying::survey(options, &common),
        Command::Tune(options) => tuning::tune(options, &common),
        Command::Calibrate(options) => calibrating::calibrate(options, &common),
        Command::Export(options) => exporting::export(options, &common),
        Command::Link(options) => commands::link(options, &common),
        Command::Example { name } => Ok(commands::example(*name, &common)),
        #[cfg(feature = "benchmark")]
        Command::Benchmark => commands::benchmark(),
    };
    let printed = result.and_then(|output| match output.print() {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(format!("The result cannot be written: {error}."))
        }
        _ => Ok(ExitCode::from(output.status)),
    });
    printed.unwrap_or_else(|cause| {
        remark(&format!("error: {cause}"));
        ExitCode::from(2)
    })
}

/// Names in a policy are other people's text, and must not steer the terminal or a pipeline.
fn printable(text: &str) -> String {
    crate::report::located::defused(&text.replace(|c: char| c.is_control() && c != '\n', " "))
}

fn remark(text: &str) {
    writeln!(std::io::stderr(), "{}", printable(text)).ok();
}

/// Shows the share that `work` has done, if someone is watching.
fn with_progress<T>(doing: &str, work: impl FnOnce(&mut dyn FnMut(f64)) -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work(&mut |_| ());
    }
    let result = work(&mut |share| eprint!("\r{doing}: {:.0}%", share * 100.0));
    eprint!("\r{:1$}\r", "", doing.len() + 6);
    result
}

fn save_design(
    destination: &disk::Destination,
    document: &Document,
    files: &Files,
    keeps_files: bool,
) -> Result<(), String> {
    let request = Request { format: Format::Design, files: Some(files), keeps_files, ..Request::default() };
    let export = document.exported(&request).map_err(|cause| cause.to_string())?;
    export.notes.iter().for_each(|note| remark(&format!("note: {note}")));
    destination.save(&export.text)
}

//! Runs the built command.

pub mod repository;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Done {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<std::process::Output> for Done {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

/// With a fixed present, and `input` on standard input.
pub fn scalewright(arguments: &[&str], input: impl AsRef<[u8]>) -> Done {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scalewright"));
    let mut child = command
        .args(arguments)
        .args(["--now", "2027-01-01"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The command may refuse its arguments before it reads.
    child.stdin.take().unwrap().write_all(input.as_ref()).ok();
    child.wait_with_output().unwrap().into()
}

pub fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error} in {text}"))
}

pub fn example(name: &str) -> String {
    scalewright(&["example", name], "").out
}

pub fn in_project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Writes a file of the test's own, and returns its path.
pub fn scratch(name: &str, content: impl AsRef<[u8]>) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path.to_str().unwrap().to_owned()
}

/// The path in an environment variable. Without it the calling test is skipped, and says so.
pub fn needs(variable: &str) -> Option<PathBuf> {
    let path = std::env::var_os(variable).map(PathBuf::from);
    if path.is_none() {
        // Written directly, because the test harness hides `eprintln!` in a test that passes.
        writeln!(std::io::stderr(), "SKIPPED {}: {variable} is not set", std::thread::current().name()?).ok();
    }
    path
}

/// All that the command printed. It must succeed.
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{command:?}\n{printed}");
    printed
}

/// Microsoft's compiler, from the conda environment.
pub fn bicep(conda: &Path) -> Command {
    let mut command = Command::new(conda.join("bin/bicep"));
    command
        .env("CONDA_PREFIX", conda)
        .env("DOTNET_ROOT", conda.join("lib/dotnet"))
        .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    command
}

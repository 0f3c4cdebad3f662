//! From the collecting scripts, run against stand-ins for the vendors' commands, to the survey. No test calls a cloud.
#![cfg(unix)]

mod bad_input;
mod collecting;
#[path = "../common/mod.rs"]
pub mod common;
mod surveying;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use common::{Done, in_project, json, needs, scalewright, scratch};
use serde_json::Value;

/// A folder in which a script has run.
struct Collected {
    folder: PathBuf,
    printed: Done,
}

impl Collected {
    fn in_folder(name: &str, cloud: &str, variables: &[(&str, &str)]) -> Option<Self> {
        let python = needs("SCALEWRIGHT_PYTHON")?;
        let script = scratch(&format!("estate/{name}/collect.sh"), scalewright(&["collect", cloud], "").out);
        let folder = Path::new(&script).parent()?.to_owned();
        let mut command = Command::new(in_project("tests/validators/collect"));
        command.arg(cloud).arg(python).current_dir(&folder).envs(variables.iter().copied());
        if let Some(shared) = std::env::var_os("SCALEWRIGHT_SHARED") {
            command.env("ALIYUN_SCHEMAS", Path::new(&shared).join("reference/schemas/aliyun-cli"));
        }
        let printed = Done::from(command.stdin(std::fs::File::open(script).unwrap()).output().unwrap());
        assert_eq!(printed.status, 0, "{}", printed.err);
        Some(Self { folder, printed })
    }

    fn afresh(name: &str, cloud: &str, variables: &[(&str, &str)]) -> Option<Self> {
        std::fs::remove_dir_all(Path::new(env!("CARGO_TARGET_TMPDIR")).join("estate").join(name)).ok();
        Self::in_folder(name, cloud, variables)
    }

    fn azure() -> Option<&'static Self> {
        static ONCE: OnceLock<Option<Collected>> = OnceLock::new();
        needs("SCALEWRIGHT_PYTHON")?;
        ONCE.get_or_init(|| Self::afresh("azure", "azure", &[])).as_ref()
    }

    fn alibaba() -> Option<&'static Self> {
        static ONCE: OnceLock<Option<Collected>> = OnceLock::new();
        needs("SCALEWRIGHT_PYTHON")?;
        ONCE.get_or_init(|| Self::afresh("alibaba", "alibaba", &[("REGION", "cn-hangzhou")])).as_ref()
    }

    fn archive(&self) -> String {
        self.printed.out.split(['(', ' ', ',']).find(|word| word.ends_with(".zip")).unwrap().to_owned()
    }

    /// The name and the text of each file that went into the archive.
    fn replies(&self) -> Vec<(String, String)> {
        let entries = std::fs::read_dir(self.archive().trim_end_matches(".zip")).unwrap().flatten();
        let read = |path: PathBuf| {
            (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(&path).unwrap())
        };
        entries.map(|entry| read(entry.path())).collect()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.join(name)).unwrap()
    }
}

fn survey(arguments: &[&str]) -> Value {
    let done = scalewright(&[&["survey", "--format", "json"], arguments].concat(), "");
    assert!(done.status < 2, "{}", done.err);
    json(&done.out)
}

fn row<'a>(survey: &'a Value, name: &str) -> &'a Value {
    let rows = survey["settings"].as_array().unwrap();
    rows.iter().find(|row| row["name"] == name).unwrap_or_else(|| panic!("No {name} in {survey:#}"))
}

#[track_caller]
fn mentions(value: &Value, words: &str) {
    assert!(value.to_string().contains(words), "{words} is not in {value:#}");
}

//! Whole projects, through the command line.

#[path = "../common/mod.rs"]
pub mod common;

mod coverage;
mod files;
mod parity;
mod reported;
mod secrets;
mod unseen;

use common::repository::Repository;
use serde_json::Value;

/// One project, as each language writes it. It has the settings `jobs` and `web`, in `dev` and in `prod`.
struct Spelling {
    fixture: &'static str,
    entry: &'static str,
    code: &'static str,
    prod: &'static str,
}

const SPELLINGS: [Spelling; 3] = [
    Spelling { fixture: "parity-terraform", entry: ".", code: "main.tf", prod: "prod.tfvars" },
    Spelling { fixture: "parity-bicep", entry: "main.bicep", code: "main.bicep", prod: "prod.bicepparam" },
    Spelling { fixture: "parity-arm", entry: "main.json", code: "main.json", prod: "parameters/prod.json" },
];

impl Spelling {
    /// The arguments that name `web` in `prod`.
    fn web(&self) -> String {
        format!("{} --parameters {} --setting web-prod", self.entry, self.prod)
    }

    /// With a copy in `old` and one in `new`.
    fn twice(&self) -> Repository {
        let repository = Repository::empty(self.fixture);
        repository.copy(self.fixture, "old");
        repository.copy(self.fixture, "new");
        repository
    }
}

/// Some keys of each item of a list, as a line of text.
fn lines(list: &Value, keys: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let line = |item: &Value| keys.iter().map(|key| text(&item[key])).collect::<Vec<_>>().join(" ");
    list.as_array().unwrap().iter().map(line).collect()
}

/// Each difference with its changes, as in `web changed: 10 3`.
fn differences(result: &Value) -> Vec<String> {
    let settings = result["settings"].as_array().unwrap();
    let headings = lines(&result["settings"], &["name", "status"]);
    let line = |(heading, setting): (&String, &Value)| {
        format!("{heading}: {}", lines(&setting["changes"], &["from", "to"]).join(", "))
    };
    headings.iter().zip(settings).map(line).collect()
}

//! Findings in SARIF 2.1.0, which code scanning reads.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::located::Located;
use crate::choice::Choice;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

pub fn sarif(findings: &[Located]) -> Value {
    let mut codes: Vec<&str> = findings.iter().map(|finding| finding.code).collect();
    codes.sort_unstable();
    codes.dedup();
    let rule = |name: &&str| {
        let explanation = crate::assess::code(name).map_or("", |code| code.explanation);
        json!({ "id": name, "shortDescription": { "text": name.replace('-', " ") }, "fullDescription": { "text": explanation }, "help": { "text": explanation } })
    };
    let driver = json!({ "name": "Scalewright", "version": env!("CARGO_PKG_VERSION"), "rules": codes.iter().map(rule).collect::<Value>() });
    json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [{ "tool": { "driver": driver }, "results": findings.iter().map(result).collect::<Value>() }] })
}

fn result(finding: &Located) -> Value {
    let uri = utf8_percent_encode(&finding.file, IN_PATH).to_string();
    let location =
        json!({ "artifactLocation": { "uri": uri }, "region": { "startLine": finding.line.unwrap_or(1) } });
    // In a message, square brackets make a link and braces a placeholder.
    let text = finding
        .full_message()
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    json!({ "ruleId": finding.code, "level": finding.severity.wire(), "message": { "text": text }, "locations": [{ "physicalLocation": location }] })
}

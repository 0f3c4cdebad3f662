//! `check` on a repository, and the documents that are written for its readers.

use crate::*;

#[test]
fn check_minds_gitignore_and_goes_on_past_what_it_cannot_read() {
    let repository = Repository::of("terraform-environments");
    repository.copy("terraform-plain", "build");
    repository.write(".gitignore", "build/\n");
    repository.replace("prod.tfvars", "= 16", "= 1");
    let done = repository.run("check absent.json . --format json");
    let report = json(&done.out);
    assert_eq!((done.status, &report["checked"]), (2, &json!(2)), "{}", done.err);
    let found = codes(&report["findings"]);
    assert!(found.contains(&"capacity-order") && !found.contains(&"missing-parameter"), "{found:?}");
}

#[test]
fn a_comment_dismisses_a_finding_on_the_next_block_only() {
    let repository = Repository::of("terraform-plain");
    repository.write("main.tf", &repository.read("main.tf").replace("= 30", "= 60"));
    let found = || {
        codes(&json(&repository.run("check . --format json").out)["findings"])
            .iter()
            .map(|code| code.to_string())
            .collect::<Vec<_>>()
    };
    let code = found()
        .into_iter()
        .find(|code| ["flapping", "narrow-threshold-gap"].contains(&code.as_str()))
        .unwrap();
    let text = repository.run("check .").out;
    assert!(
        text.contains(&format!("{} | threshold          = 60", line_of(&repository, "main.tf", "= 60")))
            && !text.contains('\u{1b}'),
        "{text}"
    );
    repository.replace("main.tf", "# Out quickly.", &format!("# scalewright: allow {code}"));
    assert!(found().contains(&code));
    repository.replace("main.tf", "# In slowly.", &format!("# scalewright: allow {code}"));
    assert!(!found().contains(&code));
}

#[test]
fn names_from_files_start_no_command_and_the_sarif_is_valid() {
    let repository = two_checkouts("terraform-plain");
    let name = r"x\n::error::owned ##[error] ##vso[task.complete] <img src=x> [a](b) | c";
    repository.replace("new/main.tf", "name = \"Default\"", &format!("name = \"{name}\""));
    repository.replace("new/main.tf", "minimum = 1", "minimum = 9");
    std::fs::rename(repository.0.join("new/main.tf"), repository.0.join("new/a,b: c%.tf")).unwrap();
    for arguments in ["check new", "diff old new", "diff old new --format markdown"] {
        let done = repository.run(arguments);
        let printed = done.out + &done.err;
        assert!(
            printed.contains("owned")
                && !printed.contains("##[")
                && !printed.contains("##vso[")
                && printed.lines().all(|line| !line.trim_start().starts_with("::")),
            "{printed}"
        );
    }
    assert!(!repository.run("diff old new --format markdown").out.replace("\\<", "").contains('<'));
    let annotations = repository.run("check new --format github").out;
    assert!(
        annotations.lines().count() > 0
            && annotations.lines().all(|line| line.contains(" file=new/a%2Cb%3A c%25.tf,line=")),
        "{annotations}"
    );

    let sarif = repository.run("check new --format sarif").out;
    assert_eq!(
        json(&sarif)["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "new/a%2Cb%3A%20c%25.tf"
    );
    let (Some(python), Some(shared)) = (needs("SCALEWRIGHT_PYTHON"), needs("SCALEWRIGHT_SHARED")) else {
        return;
    };
    let schema = shared.join("reference/schemas/sarif/sarif-schema-2.1.0.json");
    succeeds(
        Command::new(python)
            .arg(in_project("tests/validators/sarif_schema.py"))
            .arg(schema)
            .arg(scratch("check.sarif", sarif)),
    );
}

#[test]
fn the_review_document_has_its_parts_in_order_and_no_webhook() {
    let mut design = json(&example("service-bus-weekends"));
    design["name"] = json!("<script>alert(1)</script>");
    design["policy"]["azure"]["webhooks"] =
        json!([{"uri": "http://hooks.example.com/token-123", "properties": []}]);
    let baseline = scratch("review-baseline.json", design.to_string().replace("token-123", "token-456"));
    let write = |format| {
        scalewright(
            &["simulate", "-", "--format", format, "--zone", "Asia/Tokyo", "--baseline", &baseline],
            design.to_string(),
        )
        .out
    };
    let parts = [
        "Cost for a month",
        "Overloaded",
        "Expectations",
        "The policy",
        "Climbs above",
        "Tokyo",
        "The run",
        "Scenarios",
        "Alternatives",
        "insecure-webhook",
        "Assumptions",
        "Open this design",
    ];
    let (html, markdown) = (write("html"), write("markdown"));
    for text in [&html, &markdown] {
        parts.iter().fold(0, |from, part| {
            from + text[from..].find(part).unwrap_or_else(|| panic!("no {part} in its place"))
        });
        assert!(!text.contains("hooks.example") && !text.contains("token-") && !text.contains("<script>"));
    }
    assert!(html.contains("<svg") && !markdown.contains("<svg") && !html.contains(" src="));
    let link = html.split("href=\"").nth(1).unwrap().split('"').next().unwrap();
    assert!(!scalewright(&["export", link, "--to", "design"], "").out.contains("token-"));
}

#[test]
fn completions_name_the_commands() {
    let script = scalewright(&["completions", "bash"], "").out;
    assert!(script.contains("diff") && script.contains("--parameters"));
    succeeds(Command::new("bash").arg("-n").arg(scratch("completions.bash", script)));
}

#[test]
fn the_review_document_tells_the_ladder_in_the_users_traffic() {
    let mut design = json(&example("service-bus-weekends"));
    design["load"]["traffic"] = json!({"measure": "orders a second", "serves": 2000});
    let text = scalewright(&["simulate", "-", "--format", "markdown"], design.to_string()).out;
    assert!(text.contains("Orders a second that each size carries"), "{text}");
    // 75% of what 1, 2 and 4 units serve.
    assert!(text.contains("| Climbs above | 1,500 | 3,000 | 6,000 |"), "{text}");
}

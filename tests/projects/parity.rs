//! The same project gives the same results in Terraform, Bicep and ARM.

use serde_json::{Value, json};

use crate::common::json;
use crate::common::repository::Repository;
use crate::{SPELLINGS, differences, lines};

fn touched(repository: &Repository) -> Vec<String> {
    repository.git(&["diff", "--name-only"]).lines().map(str::to_owned).collect()
}

fn staged(fixture: &str) -> Repository {
    let repository = Repository::of(fixture);
    repository.git(&["add", "."]);
    repository
}

fn profile(repository: &Repository, arguments: &str) -> Value {
    let done = repository.run(&format!("export {arguments} --to design"));
    json(&done.out)["policy"]["azure"]["profiles"][0].take()
}

fn threshold(rule: usize, value: i64) -> impl FnOnce(&mut Value) {
    move |setting| setting["profiles"][0]["rules"][rule]["threshold"] = json!(value)
}

#[test]
fn the_settings_are_the_same() {
    let profiles = SPELLINGS.map(|spelling| profile(&Repository::of(spelling.fixture), &spelling.web()));
    assert_eq!((&profiles[0]["maximum"], &profiles[0]["rules"][0]["threshold"]), (&json!(10), &json!(70.0)));
    assert_eq!([&profiles[1], &profiles[2]], [&profiles[0]; 2]);
}

#[test]
fn the_findings_are_the_same() {
    for spelling in SPELLINGS {
        let repository = Repository::of(spelling.fixture);
        let sound = json(&repository.run("check . --format json").out);
        assert_eq!(
            (&sound["checked"], &sound["findings"], &sound["unread"]),
            (&json!(4), &json!([]), &json!([]))
        );
        repository.replace(spelling.prod, "10", "1");
        let done = repository.run("check . --format json");
        let findings = lines(&json(&done.out)["findings"], &["code", "setting"]);
        assert_eq!((done.status, findings), (1, vec!["capacity-order web-prod".to_owned()]));
    }
}

#[test]
fn the_differences_are_the_same() {
    for spelling in SPELLINGS {
        let repository = spelling.twice();
        assert_eq!(repository.run("diff old new").out, "No autoscale setting differs.\n");
        repository.replace(&format!("new/{}", spelling.prod), "10", "3");
        for flags in ["", " --setting web-prod"] {
            let result = json(&repository.run(&format!("diff old new --format json{flags}")).out);
            assert_eq!(differences(&result), ["web-prod changed: 10 3"], "{}", spelling.fixture);
        }
    }
}

#[test]
fn a_misspelt_flag_is_refused_in_every_command() {
    for spelling in SPELLINGS {
        let repository = spelling.twice();
        let one = format!("new/{} --parameters new/{}", spelling.entry, spelling.prod);
        for command in ["check new".to_owned(), "diff old new".to_owned(), format!("simulate {one}")] {
            for (flag, said) in [("--param mots=3", "Did you mean most?"), ("--setting wbe", "“wbe”")] {
                let done = repository.run(&format!("{command} {flag}"));
                assert!(done.status == 2 && done.err.contains(said), "{command} {flag}: {}", done.err);
            }
        }
    }
}

#[test]
fn an_edit_of_a_default_lands_in_prod_alone() {
    for spelling in SPELLINGS {
        let repository = staged(spelling.fixture);
        repository.apply(&repository.patch(&spelling.web(), threshold(0, 78)));
        assert_eq!(touched(&repository), [spelling.prod]);
        assert_eq!(profile(&repository, &spelling.web())["rules"][0]["threshold"], json!(78.0));
    }
}

#[test]
fn an_edit_past_a_bound_is_refused() {
    for spelling in SPELLINGS {
        let refused = Repository::of(spelling.fixture).patch(&spelling.web(), threshold(0, 90));
        assert!(refused.out.is_empty() && refused.err.contains("at most 80"), "{}", refused.err);
    }
}

#[test]
fn an_edit_of_shared_text_needs_the_flag_and_names_the_others() {
    for spelling in SPELLINGS {
        let repository = staged(spelling.fixture);
        let refused = repository.patch(&spelling.web(), threshold(1, 20));
        assert_eq!((refused.status, refused.out.as_str()), (2, ""));
        for word in ["threshold", "dev", "jobs", "--shared"] {
            assert!(refused.err.contains(word), "{word} is not in {}", refused.err);
        }
        repository.apply(&repository.run("export .git/design.json --to patch --shared"));
        assert_eq!(touched(&repository), [spelling.code]);
    }
}

#[test]
fn edits_of_two_environments_leave_as_one_patch() {
    for spelling in SPELLINGS {
        let repository = staged(spelling.fixture);
        let in_dev = spelling.web().replace("prod", "dev");
        repository.patch(&in_dev, threshold(0, 60));
        repository.write(".git/dev.json", &repository.read(".git/design.json"));
        repository.patch(&spelling.web(), threshold(0, 78));
        repository.apply(&repository.run("export .git/design.json .git/dev.json --to patch"));
        let thresholds =
            [in_dev, spelling.web()].map(|own| profile(&repository, &own)["rules"][0]["threshold"].take());
        assert_eq!(thresholds, [json!(60.0), json!(78.0)]);
    }
}

#[test]
fn a_patch_is_made_from_the_files_as_they_are_now() {
    for spelling in SPELLINGS {
        let repository = Repository::of(spelling.fixture);
        repository.patch(&spelling.web(), threshold(0, 78));
        repository.replace(spelling.prod, "10", "9");
        repository.apply(&repository.run("export .git/design.json --to patch"));
        let patched = profile(&repository, &spelling.web());
        assert_eq!((&patched["maximum"], &patched["rules"][0]["threshold"]), (&json!(9), &json!(78.0)));

        repository.replace(spelling.prod, "78", "77");
        let refused = repository.run("export .git/design.json --to patch");
        assert!(refused.status == 2 && refused.err.contains("threshold"), "{}", refused.err);
    }
}

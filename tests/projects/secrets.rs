//! A secret is planted in each kind of values file, and looked for in all that is stored, shared or printed.

use crate::common::repository::Repository;
use crate::{SPELLINGS, Spelling};

fn assert_none_in_any_output(repository: &Repository, spelling: &Spelling) {
    let web = format!("new/{} --parameters new/{} --setting web-prod", spelling.entry, spelling.prod);
    let mut commands =
        vec![format!("link {web} --with-webhooks"), format!("schedule {web} --from 2027-01-04 --days 1")];
    commands.extend(["text", "json", "sarif", "github"].map(|format| format!("check new --format {format}")));
    commands.extend(["text", "json", "markdown"].map(|format| format!("diff old new --format {format}")));
    commands.extend(
        ["text", "markdown", "html"].map(|format| format!("simulate {web} --days 1 --format {format}")),
    );
    let exports = ["design", "arm-template", "arm-setting", "bicep", "terraform", "patch"];
    commands.extend(exports.map(|format| format!("export {web} --to {format}")));
    for command in commands {
        let done = repository.run(&command);
        let mut printed = format!("{}{}", done.out, done.err);
        let links = done.out.split(|letter: char| letter.is_whitespace() || "\"()".contains(letter));
        for link in links.filter(|word| word.contains("#v3.")) {
            let opened = repository.run(&format!("export {link} --to design"));
            assert!(opened.out.contains("profiles"), "{}", opened.err);
            printed += &opened.out;
        }
        assert!(!printed.to_lowercase().contains("planted"), "{command}: {printed}");
    }
}

#[test]
fn a_secret_shows_nowhere() {
    for spelling in &SPELLINGS {
        let repository = spelling.twice();
        repository.replace(&format!("new/{}", spelling.prod), "10", "3");
        repository.replace(&format!("new/{}", spelling.prod), "planted-in-prod", "planted-anew");
        assert_none_in_any_output(&repository, spelling);
    }
}

#[test]
fn one_that_fails_its_validation_is_named_and_not_shown() {
    for spelling in &SPELLINGS {
        let repository = spelling.twice();
        repository.replace(&format!("new/{}", spelling.prod), "planted-in-prod", "planted-and-much-too-long");
        let done = repository.run("check new");
        assert!(done.status == 1 && done.out.contains("the secret token"), "{}", done.out);
        assert_none_in_any_output(&repository, spelling);
    }
}

#[test]
fn a_patch_keeps_it_out_of_its_context() {
    for spelling in &SPELLINGS {
        let repository = Repository::of(spelling.fixture);
        let patch = repository.patch(&spelling.web(), |setting| setting["profiles"][0]["maximum"] = 8.into());
        assert!(!patch.out.contains("planted"), "{}", patch.out);
        repository.apply(&patch);
    }
}

#[test]
fn only_a_design_that_is_asked_to_keeps_the_files() {
    for spelling in &SPELLINGS {
        let repository = Repository::of(spelling.fixture);
        let kept = repository.run(&format!("export {} --to design --keep-files", spelling.web()));
        assert!(kept.out.contains("planted-in-prod") && kept.err.contains(spelling.prod), "{}", kept.err);
        let bare = repository.run(&format!("export {} --to design", spelling.web()));

        let elsewhere = Repository::empty("elsewhere");
        elsewhere.write("kept.json", &kept.out.replacen("\"maximum\": 10", "\"maximum\": 8", 1));
        elsewhere.write("bare.json", &bare.out.replacen("\"maximum\": 10", "\"maximum\": 8", 1));
        repository.apply(&elsewhere.run("export kept.json --to patch"));
        let refused = elsewhere.run("export bare.json --to patch");
        assert!(refused.status == 2 && refused.err.contains(spelling.prod), "{}", refused.err);
    }
}

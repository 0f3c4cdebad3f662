//! No file is passed over in silence, and none is lost.

use crate::common::json;
use crate::common::repository::Repository;
use crate::{SPELLINGS, lines};

#[test]
fn a_broken_or_huge_values_file_is_an_error() {
    for spelling in SPELLINGS {
        let repository = Repository::of(spelling.fixture);
        let whole = repository.read(spelling.prod);
        for text in [whole.replace("10", "[10"), whole.clone() + &" ".repeat(17_000_000)] {
            repository.write(spelling.prod, &text);
            let done = repository.run("check . --format json");
            let findings = lines(&json(&done.out)["findings"], &["code", "file"]);
            assert_eq!((done.status, findings), (1, vec![format!("unreadable-file {}", spelling.prod)]));
        }
    }
}

#[test]
fn a_misspelt_name_in_a_values_file_is_told_with_its_line() {
    for spelling in SPELLINGS {
        let repository = Repository::of(spelling.fixture);
        repository.replace(spelling.prod, "most", "mots");
        let line = repository.read(spelling.prod).lines().position(|line| line.contains("mots")).unwrap() + 1;
        for command in ["check .".to_owned(), format!("simulate {} --days 1", spelling.web())] {
            let done = repository.run(&command);
            let said = done.out + &done.err;
            assert!(
                said.contains(&format!("{}:{line}", spelling.prod)) && said.contains("Did you mean most?"),
                "{said}"
            );
        }
    }
}

#[test]
fn a_values_file_of_another_language_is_refused() {
    let repository = Repository::of("parity-terraform");
    repository.copy("parity-arm", "arm");
    for arguments in [". --parameters arm/parameters/prod.json", "arm/main.json --parameters prod.tfvars"] {
        let done = repository.run(&format!("simulate {arguments}"));
        assert!(done.status == 2 && done.err.contains("gives no value"), "{}", done.err);
    }
}

#[test]
fn out_replaces_only_a_design() {
    let repository = Repository::of("terraform-plain");
    let code = repository.read("main.tf");
    let refused = repository.run("tune main.tf --days 1 --out main.tf");
    assert_eq!((refused.status, repository.read("main.tf")), (2, code));
    repository.write("design.json", &repository.run("example scale-set").out);
    assert_eq!(repository.run("tune main.tf --days 1 --out design.json").status, 0);
    assert_eq!(json(&repository.read("design.json"))["name"], "web");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_design() {
    let repository = Repository::empty("");
    let design = repository.run("example scale-set").out;
    repository.write("design.json", &design);
    let script = r#"ulimit -f 1; trap '' XFSZ; "$0" tune design.json --days 1 --out design.json"#;
    let mut shell = std::process::Command::new("sh");
    let done =
        shell.current_dir(&repository.0).args(["-c", script, env!("CARGO_BIN_EXE_scalewright")]).output();
    assert_eq!((done.unwrap().status.code(), repository.read("design.json")), (Some(2), design));
}

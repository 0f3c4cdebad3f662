//! Changes that leave every field as it reads, and may change a setting all the same.

use crate::common::json;
use crate::common::repository::Repository;

const ALL_CLEAR: &str = "No autoscale setting differs";

/// The plain fixture on both sides, with its maximum from an expression and with further code.
fn with_maximum(expression: &str, code: &str) -> Repository {
    let repository = Repository::empty("");
    for side in ["old", "new"] {
        repository.copy("terraform-plain", side);
        repository.replace(&format!("{side}/main.tf"), "maximum = 6", &format!("maximum = {expression}"));
        repository.write(&format!("{side}/more.tf"), code);
    }
    repository
}

#[test]
fn a_change_to_what_decides_an_unknown_value_is_seen_and_not_shown() {
    for (expression, code) in [
        (
            "module.sizes.most",
            "module \"sizes\" {\n  source = \"example/labels/null\"\n  version = \"1234.0.0\"\n}\n",
        ),
        ("data.vault_entry.most.value", "data \"vault_entry\" \"most\" {\n  key = \"1234\"\n}\n"),
        ("var.most", "variable \"most\" {\n  sensitive = true\n  default = 1234\n}\n"),
        ("var.all.most", "variable \"all\" {\n  sensitive = true\n  default = { most = 1234 }\n}\n"),
    ] {
        let repository = with_maximum(expression, code);
        assert!(repository.run("diff old new").out.contains(ALL_CLEAR));
        repository.replace("new/more.tf", "1234", "4321");
        let said = repository.run("diff old new").out;
        assert!(said.contains("what decides") && !said.contains("4321"), "{expression}: {said}");
    }
}

#[test]
fn an_unread_modules_arguments_are_shown_but_for_those_that_may_be_secret() {
    let call = "module \"autoscale\" {\n  source = \"example/plan/azurerm\"\n  admin_password = \"planted1\"\n  \
        database = \"Server=a;Pwd=planted1\"\n  statistic = \"Average1\"\n}\n";
    let repository = with_maximum("6", call);
    repository.write("new/more.tf", &call.replace('1', "2"));
    let said = repository.run("diff old new").out;
    assert!(
        said.contains("Average1 → Average2") && said.contains("admin_password") && !said.contains("planted"),
        "{said}"
    );
}

/// `dev` and `prod` each call one module.
fn with_two_callers() -> Repository {
    let repository = Repository::empty("");
    repository.copy("terraform-plain", "modules/plan");
    for stage in ["dev", "prod"] {
        repository
            .write(&format!("{stage}/main.tf"), "module \"plan\" {\n  source = \"../modules/plan\"\n}\n");
    }
    repository
}

#[test]
fn a_broken_caller_is_an_error_and_still_shares_its_module() {
    let repository = with_two_callers();
    repository.write("dev/main.tf", &(repository.read("dev/main.tf") + "x {\n"));
    let checked = repository.run("check .");
    assert!(checked.status == 1 && checked.out.contains("dev/main.tf"), "{}", checked.out);
    let refused = repository.patch("prod", |setting| setting["profiles"][0]["maximum"] = 8.into());
    assert!(refused.status == 2 && refused.err.contains("dev, which cannot be read"), "{}", refused.err);
}

#[test]
fn an_argument_that_a_module_does_not_declare_is_told() {
    let repository = with_two_callers();
    repository.write("modules/plan/more.tf", "variable \"least\" {\n  default = 1\n}\n");
    repository.replace("dev/main.tf", "}", "  leest = 5\n}");
    assert!(repository.run("check .").err.contains("dev/main.tf:3: The module declares no “leest”"));
}

#[test]
fn what_terragrunt_lays_over_a_module_is_named_as_not_read() {
    let unit = "terraform {\n  source = \"../modules/plan\"\n}\n";
    let overriding = "resource \"azurerm_monitor_autoscale_setting\" \"web\" {\n  enabled = false\n}\n";
    for (path, text) in [
        ("a_override.tf", overriding.to_owned()),
        (
            "terragrunt.hcl",
            format!(
                "{unit}generate \"a\" {{\n  path = \"a_override.tf\"\n  contents = <<END\n{overriding}END\n}}\n"
            ),
        ),
        (
            "terragrunt.hcl",
            unit.replace("}", "  extra_arguments \"a\" {\n    env_vars = { TF_VAR_most = 5 }\n  }\n}"),
        ),
    ] {
        let repository = Repository::empty("");
        for side in ["old", "new"] {
            repository.copy("terraform-plain", &format!("{side}/modules/plan"));
            repository.write(&format!("{side}/prod/terragrunt.hcl"), unit);
        }
        repository.write(&format!("new/prod/{path}"), &text);
        let done = repository.run("diff old new --deny unread");
        assert!(
            done.status == 1 && done.out.contains("Not read") && !done.out.contains("Removed"),
            "{text}: {}",
            done.out
        );
    }
}

#[test]
fn values_files_count_whatever_their_names_and_although_git_ignores_them() {
    let repository = Repository::of("parity-terraform");
    repository.write(".gitignore", "*.tfvars\n");
    repository.write("shared.tfvars", &repository.read("prod.tfvars").replace("prod", "shared"));
    assert_eq!(json(&repository.run("check . --format json").out)["checked"], 6);
}

#[cfg(unix)]
#[test]
fn a_values_file_that_another_links_to_is_shared() {
    let repository = Repository::of("parity-terraform");
    std::os::unix::fs::symlink("prod.tfvars", repository.0.join("standby.tfvars")).unwrap();
    let refused = repository.patch(". --parameters prod.tfvars --setting web-prod", |own| {
        own["profiles"][0]["maximum"] = 8.into()
    });
    assert!(refused.status == 2 && refused.err.contains("standby.tfvars"), "{}", refused.err);
}

#[test]
fn a_wrong_flag_is_refused_although_nothing_differs() {
    let repository = with_maximum("6", "");
    for flag in ["--assume prise=3", "--metrics none.csv", "--with none.json"] {
        assert_eq!(repository.run(&format!("diff old new {flag}")).status, 2, "{flag}");
    }
}

use proptest::prelude::*;

use crate::export::Format;
use crate::source::File;
use crate::testing::{open, seeded, source_fixture};

const FIXTURES: [&str; 6] = [
    "terraform-plain",
    "terraform-language",
    "terraform-environments",
    "bicep-plain",
    "bicep-environments",
    "alicloud",
];

#[test]
fn a_folder_gives_each_environment_and_no_module_on_its_own() {
    let environments = |fixture| {
        open(&source_fixture(fixture))
            .unwrap()
            .into_iter()
            .map(|opened| opened.environment)
            .collect::<Vec<_>>()
    };
    assert_eq!(environments("terraform-environments"), ["dev.tfvars", "prod.tfvars"]);
    assert_eq!(
        environments("bicep-environments"),
        ["main.bicep with dev.parameters.json", "main.bicep with prod.bicepparam"]
    );
}

#[test]
fn a_field_knows_its_expression_and_the_line_that_decides_it() {
    let document = open(&source_fixture("terraform-environments")).unwrap().remove(1).document;
    let fields = &document.origin.as_ref().unwrap().fields;
    let (_, source) = fields.iter().find(|(place, _)| place.field.as_str() == "maximum").unwrap();
    assert_eq!(source, "var.maximum, prod.tfvars:2");
}

#[test]
fn an_object_can_be_typed_for_a_variable_without_a_type() {
    let text = r#"
        variable "sizes" {}
        resource "azurerm_monitor_autoscale_setting" "web" {
          name = "web"
          profile {
            name = "default"
            capacity {
              default = 1
              minimum = 1
              maximum = var.sizes.most
            }
          }
        }
    "#;
    let mut document = open(&[File::read("main.tf", text.as_bytes())]).unwrap().remove(0).document;
    document.type_value("sizes", "{ most = 7 }").unwrap();
    assert_eq!(document.design.policy().azure().unwrap().profiles[0].maximum, 7);
}

#[test]
fn a_module_path_never_leaves_the_files() {
    for source in ["../../../../etc", "./../outside"] {
        let call = format!("module \"m\" {{\n  source = \"{source}\"\n}}\n");
        let refusal = open(&[File::read("main.tf", call.as_bytes())]).unwrap_err();
        assert!(refusal.contains("is not among the files"), "{refusal}");
    }
}

#[test]
fn deep_nesting_and_endless_work_end_with_a_message() {
    let doubling: String =
        (1..60).map(|level| format!("l{level} = [local.l{0}, local.l{0}]\n", level - 1)).collect();
    let cases = [
        (
            "main.tf",
            format!(
                "locals {{\n a = {}1{}\n}}\n# azurerm_monitor_autoscale_setting",
                "[".repeat(20_000),
                "]".repeat(20_000)
            ),
        ),
        (
            "main.tf",
            format!("locals {{\n a = {}1\n}}\n# azurerm_monitor_autoscale_setting", "-!".repeat(20_000)),
        ),
        (
            "main.tf",
            format!(
                "resource \"azurerm_monitor_autoscale_setting\" \"a\" {{\n name = 1{}\n}}\n",
                " + 1".repeat(50_000)
            ),
        ),
        (
            "main.tf",
            format!(
                "resource \"azurerm_monitor_autoscale_setting\" \"a\" {{\n name = {}1\n}}\n",
                "true ? 1 : ".repeat(20_000)
            ),
        ),
        (
            "main.tf",
            format!(
                "locals {{\nl0 = 1\n{doubling}}}\nresource \"azurerm_monitor_autoscale_setting\" \"a\" {{\n name = local.l59\n}}\n"
            ),
        ),
        (
            "main.bicep",
            format!(
                "resource a 'Microsoft.Insights/autoscalesettings@1' = {{\n name: {}1{}\n}}",
                "[".repeat(20_000),
                "]".repeat(20_000)
            ),
        ),
        (
            "main.bicep",
            format!(
                "resource a 'Microsoft.Insights/autoscalesettings@1' = {{\n name: 1{}\n}}",
                " + 1".repeat(50_000)
            ),
        ),
    ];
    for (name, text) in cases {
        let refusal = open(&[File::read(name, text.as_bytes())]).unwrap_err();
        assert!(
            ["deep", "at most", "larger", "budget"].iter().any(|cause| refusal.contains(cause)),
            "{refusal}"
        );
    }
}

proptest! {
#![proptest_config(seeded(1500))]

#[test]
fn no_damage_to_a_file_panics_and_an_unedited_policy_has_no_patch(
    fixture in prop::sample::select(&FIXTURES[..]),
    damage in prop::collection::vec(
        (any::<prop::sample::Index>(), any::<prop::sample::Index>(), 0..12_usize, prop::sample::select(vec!["", "\n", "{", "]", "\"", "'", "${", "null", "é", "0", ".x", "[*]", "?", "-1"])),
        1..3,
    ),
) {
    let mut files = source_fixture(fixture);
    for (file, place, length, new) in damage {
        let file = file.get_mut(&mut files);
        let start = file.text.floor_char_boundary(place.index(file.text.len().max(1)));
        let end = file.text.floor_char_boundary(start + length);
        file.text = [&file.text[..start], new, &file.text[end..]].concat().into();
    }
    for mut opened in open(&files).unwrap_or_default() {
        opened.document.design.load.minutes = 60;
        crate::exercise::document(&opened.document, None);
        let patch = opened.document.export(Format::Patch).map(|export| export.text);
        prop_assert_eq!(patch, Ok(String::new()));
    }
}

#[test]
fn no_text_in_a_companion_file_panics(
    pieces in prop::collection::vec(prop::sample::select(vec![
        "{", "}", "[", "]", "\n", "  ", ":", ",", "=", "- ", "&a ", "*a", "<<: ", "name", "\"", "${", "inputs", "include", "path",
        "terraform", "source", "\"resource\"", "\"Modules\"", "\"Key\"", "\"Dir\"", "\"../..\"", "null", "1e999", "!Sub ", "!If ", "é",
    ]), 0..24),
) {
    crate::exercise::companions(pieces.concat().as_bytes());
}

}

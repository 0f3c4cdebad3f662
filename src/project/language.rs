//! All that a project asks of a language: how it is worked out, what it declares, and how its values files look.

use hcl_edit::Span;

use crate::alibaba::formats::terraform as alicloud;
use crate::azure::formats::{SETTING_TYPE, arm, bicep, evidence, parameters, terraform as azurerm};
use crate::message::Fault;
use crate::source::bicep::What;
use crate::source::files::{Files, Loaded};
use crate::source::json::Location;
use crate::source::lineage::Vacancy;
use crate::source::terraform::{self, Interest};
use crate::source::{Environment, Evaluation, Input, Language, Scrutiny};

pub const INTEREST: Interest = Interest {
    is_wanted: |kind, own_type| azurerm::is_setting(kind, own_type) || alicloud::is_of_group(kind),
    is_named_in: names_a_policy,
    is_embedded_in: |text| evidence::embeds_a_setting(text) || text.contains("ALIYUN::ESS::"),
    target_arguments: azurerm::TARGET_ARGUMENTS,
    computed: azurerm::computed,
};

/// Whether a text has the type of a resource that makes up policies, in any of the languages.
pub fn names_a_policy(text: &str) -> bool {
    text.contains(azurerm::SETTING_TYPE)
        || alicloud::is_named_in(text)
        || text.to_ascii_lowercase().contains(SETTING_TYPE)
        || (INTEREST.is_embedded_in)(text)
}

pub fn evaluate(files: &Files, environment: &Environment, scrutiny: Scrutiny) -> Result<Evaluation, Fault> {
    match environment.language() {
        Language::Terraform => terraform::evaluate(files, environment, &INTEREST, scrutiny),
        Language::Bicep => bicep::evaluate(files, environment, scrutiny),
        Language::Json => arm::evaluate(files, environment, scrutiny),
    }
}

/// The variables or parameters of an environment's entry.
pub fn declared_names(files: &Files, environment: &Environment) -> Vec<String> {
    let entry = || files.open(&environment.entry);
    match environment.language() {
        Language::Terraform if environment.is_terragrunt() => {
            let modules = terraform::glance(files, &environment.entry, &INTEREST).calls;
            modules.iter().flat_map(|folder| terraform::declared_names(files, folder)).collect()
        }
        Language::Terraform => terraform::declared_names(files, environment.folder()),
        Language::Bicep => match entry().and_then(|loaded| loaded.bicep()) {
            Ok(program) => {
                let broken = program
                    .broken
                    .iter()
                    .filter(|broken| broken.keyword == "param")
                    .map(|broken| &broken.name);
                program.parameters().map(|parameter| &parameter.name).chain(broken).cloned().collect()
            }
            Err(_) => Vec::new(),
        },
        Language::Json => entry().map(|loaded| arm::declared_names(&loaded)).unwrap_or_default(),
    }
}

/// Whether a language takes values from a file of this name.
pub fn takes_values_from(language: Language, path: &str) -> bool {
    match language {
        Language::Terraform => !path.ends_with(".bicepparam"),
        Language::Bicep => !terraform::is_values_file(path),
        Language::Json => !terraform::is_values_file(path) && !path.ends_with(".bicepparam"),
    }
}

/// What a values file sets, each with its offset.
pub fn given_names(language: Language, loaded: &Loaded) -> Result<Vec<(String, usize)>, Fault> {
    if language == Language::Terraform {
        terraform::given_names(loaded)
    } else {
        parameters::given_names(loaded)
    }
}

/// Where a values file could be given a value for an input, and where it has one already.
pub fn place_in_values(
    language: Language,
    loaded: &Loaded,
    input: &Input,
) -> Option<(Vacancy, Option<Location>)> {
    let at = |range| Location { file: loaded.id, range };
    let (mut container, mut is_wrapped) = (loaded.end(), false);
    let written = if loaded.path.ends_with(".bicepparam") {
        let program = loaded.bicep().ok()?;
        program.find(&input.name, false).and_then(|declaration| match &declaration.what {
            What::Parameter { value, .. } => Some(at(value.as_ref()?.range.clone())),
            _ => None,
        })
    } else if language != Language::Terraform {
        let values = parameters::values_in(loaded).ok()?;
        (container, is_wrapped) = (values.literal.clone()?, true);
        values.path(&[&input.name, "value"]).and_then(|value| value.literal.clone())
    } else if loaded.path.ends_with(".json") {
        loaded.json().ok()?.member(&input.name).and_then(|value| value.literal.clone())
    } else {
        loaded.hcl().ok()?.attribute(&input.name).and_then(|attribute| attribute.expression.span()).map(at)
    };
    Some((Vacancy { container, key: input.name.clone(), is_text: input.is_text, is_wrapped }, written))
}

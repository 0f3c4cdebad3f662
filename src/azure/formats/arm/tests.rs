use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::azure::fixtures::*;
use crate::azure::{Kind, Setting, Webhook, symbolic};
use crate::design::Document;
use crate::export::Format;
use crate::finding::unresolved::Cause;
use crate::project::values::missing_names;
use crate::sim::Direction;
use crate::source::File;
use crate::testing::{open, open_one, setting_in};

/// Why a template with this threshold cannot be opened, or cannot run.
fn refusal(head: &str, expression: &str) -> String {
    let opened = open(&[File::pasted(&template_with(head, &Value::from(expression).to_string(), "4"))]);
    opened.and_then(|all| all[0].document.design.run()).err().unwrap()
}

fn both_files(setting: &Setting) -> [crate::source::Written; 2] {
    [template(setting, Extras::default()).unwrap(), bare_resource(setting).unwrap()]
}

fn with_edit(document: &Document, edit: impl FnOnce(&mut Setting)) -> Document {
    let mut edited = document.clone();
    edit(edited.design.policy_mut().azure_mut());
    edited
}

/// A template with one rule, whose threshold and maximum are as given.
fn template_with(head: &str, threshold: &str, maximum: &str) -> String {
    format!(
        r#"{{ {head}
  "resources": [{{
    "type": "microsoft.insights/autoscaleSettings", "name": "[concat(parameters('plan'), '-scale')]",
    "properties": {{
      "enabled": true, // on
      "targetResourceUri": "[resourceId('Microsoft.Web/serverFarms/', parameters('plan'))]",
      "profiles": [{{
        "name": "Default",
        "capacity": {{ "minimum": 1, "maximum": {maximum}, "default": "1", }},
        "rules": [
          /* busy */
          {{
            "metricTrigger": {{ "metricName": "CpuPercentage", "timeGrain": "PT1M", "statistic": "average",
              "metricResourceUri": "[resourceId('Microsoft.Web/serverfarms', parameters('plan'))]",
              "timeWindow": "0:10:00", "timeAggregation": "Average", "operator": "GreaterThan", "threshold": {threshold} }},
            "scaleAction": {{ "direction": "Increase", "type": "ChangeCount", "cooldown": "PT5M" }}
          }}
        ]
      }}]
    }}
  }}]
}}"#
    )
}

fn threshold_of(head: &str, expression: &str) -> Result<f64, Cause> {
    let setting = setting_in(&template_with(head, &Value::from(expression).to_string(), "4"));
    setting
        .unresolved
        .first()
        .map_or(Ok(setting.profiles[0].rules[0].threshold), |unresolved| Err(unresolved.cause.clone()))
}

#[test]
fn expressions_are_worked_out() {
    let head = r#""parameters": {"tier": {"type": "string", "defaultValue": "Gold"}, "open": {"type": "int"}},
        "functions": [{"namespace": "my", "members": {"twice": {"parameters": [{"name": "n"}], "output": {"value": "[mul(parameters('n'), 2)]"}}}}],
        "variables": {"goldLimits": {"cpu": [60, 70]}, "broken": "[div(1, 0)]",
                      "copy": [{"name": "tens", "count": 9, "input": "[mul(copyIndex('tens', 1), 10)]"}]},"#;
    for expression in [
        "[variables(concat(toLower(parameters('TIER')), 'Limits')).cpu[1]]",
        "[if(equals(take(parameters('tier'), 1), 'G'), 70, variables('broken'))]",
        "[if(and(false(), greater(parameters('open'), 1)), 1, add(mul(6, 10), length(range(3, 10))))]",
        "[int(format('{0}{1}', last(split('5,7', ',')), sub(indexOf('abc', 'B'), 1)))]",
        "[union(createObject('a', 1), json('{\"a\": 70}')).a]",
        "[coalesce(tryGet(variables('goldLimits'), 'memory'), max(variables('goldLimits').cpu))]",
        "[variables('tens')[6]]",
        "[my.twice(35)]",
        "[reduce(createArray(20, 40), 10, lambda('a', 'b', add(lambdaVariables('a'), lambdaVariables('b'))))]",
        "[first(filter(map(range(0, 9), lambda('n', mul(lambdaVariables('n'), 10))), lambda('n', greater(lambdaVariables('n'), 60))))]",
        "[float(replace(padLeft(trim(' 7x '), 3, '0'), 'x', '0'))]",
    ] {
        assert_eq!(threshold_of(head, expression), Ok(70.0), "{expression}");
    }
    assert_eq!(
        threshold_of(head, "[add(parameters('open'), 1)]"),
        Err(Cause::Parameter { name: "open".to_owned() })
    );
    assert!(matches!(
        threshold_of(head, "[reference('x').outputs.limit.value]"),
        Err(Cause::Deployment { .. })
    ));
}

#[test]
fn circular_and_self_doubling_variables_end() {
    let doubling: String = (1..40)
        .map(|n| format!(r#""v{n}": "[concat(variables('v{0}'), variables('v{0}'))]","#, n - 1))
        .collect();
    let nesting: String = (1..40)
        .map(|n| format!(r#""w{n}": ["[variables('w{0}')]", "[variables('w{0}')]"],"#, n - 1))
        .collect();
    let head = format!(
        r#""variables": {{ {doubling} {nesting} "v0": "ab", "w0": 1, "a": "[variables('b')]", "b": "[variables('a')]" }},"#
    );
    let nested = "[length(map(range(0, 9999), lambda('a', length(map(range(0, 9999), lambda('b', 1))))))]";
    for (expression, cause) in [
        ("[variables('a')]", "in a circle"),
        ("[length(variables('v39'))]", "larger than"),
        ("[string(variables('w39'))]", "larger than"),
    ] {
        assert!(refusal(&head, expression).contains(cause), "{expression}");
    }
    assert!(refusal(&head, nested).contains("budget"));
}

#[test]
fn a_missing_parameter_is_asked_for_only_when_behaviour_needs_it() {
    let mut document = open_one(&template_with(
        r#""parameters": {"plan": {"type": "string"}, "most": {"type": "int"}},"#,
        "70",
        r#""[parameters('most')]""#,
    ));
    let setting = document.design.policy().azure().unwrap();
    assert_eq!(
        (missing_names(document.design.policy()), symbolic::readable(&setting.name)),
        (vec!["most".to_owned()], "‹plan›-scale".to_owned())
    );
    assert!(document.type_value("most", "many").unwrap_err().contains("of the type int"));
    assert!(document.type_value("mots", "6").unwrap_err().contains("Did you mean most?"));
    document.type_value("most", "5").unwrap();
    document.type_value("MOST", "6").unwrap();
    let setting = document.design.policy().azure().unwrap();
    assert_eq!(
        (setting.profiles[0].maximum, setting.unresolved.len(), setting.target.kind),
        (6, 0, Kind::AppServicePlan)
    );
}

#[track_caller]
fn patched(text: &str, edit: impl FnOnce(&mut Setting)) -> (String, Vec<String>) {
    let export = with_edit(&open_one(text), edit).export(Format::OpenedFile).unwrap();
    (export.text, export.notes)
}

#[test]
fn an_edit_changes_its_own_value_and_nothing_else() {
    let (text, notes) = patched(&template_with("", "\"70\"", "4"), |setting| {
        setting.profiles[0].rules[0].threshold = 82.5;
        setting.profiles[0].maximum = 6;
    });
    assert_eq!((text, notes), (template_with("", "\"82.5\"", "6"), vec![]));
}

#[test]
fn an_edit_goes_to_its_source_unless_that_would_change_something_else() {
    let head = |value| {
        format!(
            r#""parameters": {{"limit": {{"type": "int", "defaultValue": {value}}}}}, "variables": {{"l": "[parameters('limit')]"}},"#
        )
    };
    let (from_variable, shared) = (r#""[variables('l')]""#, r#""[string(parameters('limit'))]""#);
    let set = |value| move |setting: &mut Setting| setting.profiles[0].rules[0].threshold = value;
    let (text, _) = patched(&template_with(&head(70), from_variable, "4"), set(80.0));
    assert_eq!(text, template_with(&head(80), from_variable, "4"));

    let (text, notes) = patched(&template_with(&head(70), shared, shared), set(80.0));
    assert_eq!(text, template_with(&head(70), "80", shared));
    assert!(notes[0].contains("is replaced"), "{notes:?}");

    let (text, _) = patched(&template_with(&head(70), shared, "4"), set(72.5));
    assert_eq!(text, template_with(&head(70), "72.5", "4"));
}

#[test]
fn rules_and_conditions_are_added_and_removed_around_the_comments() {
    let original = template_with("", "70", "4");
    let (text, _) = patched(&original, |setting| {
        let rule = setting.new_rule(Direction::In);
        setting.profiles[0].add_rule(rule);
        setting.add_window("Office", weekly("Mon-Fri 08:00-18:00"), "Europe/Berlin");
    });
    assert!(text.contains("/* busy */") && text.contains("// on") && text.contains("0:10:00"), "{text}");
    let setting = setting_in(&text);
    assert_eq!(
        setting
            .conditions()
            .iter()
            .map(|profile| (profile.name.as_str(), profile.rules.len()))
            .collect::<Vec<_>>(),
        [("Default", 2), ("Office", 2)]
    );
    let (text, _) = patched(&text, |setting| {
        setting.remove_condition(2);
        setting.profiles[0].rules.truncate(1);
    });
    assert_eq!(text, original);
}

#[test]
fn text_stays_text_through_a_template() {
    let mut setting = setting(Kind::ServiceBus, [1, 4, 1], &["cpu > 75 +next"]).with_window(
        "[a'b\"${c}]",
        [2; 3],
        "Mon 08:00-09:00",
        "UTC",
    );
    setting.webhooks.push(Webhook {
        uri: "https://example.com/[x]".to_owned(),
        properties: vec![("[k]".to_owned(), "[[v]".to_owned())],
    });
    setting.tags.push(("$id".to_owned(), "[parameters('x')".to_owned()));
    setting.editing = Default::default();
    assert!(both_files(&setting)[0].text.contains(r#""name": "[[a'b\"${c}]""#));
    for written in both_files(&setting) {
        assert_eq!(setting_in(&written.text), setting);
    }
}

#[test]
fn problems_3_and_8_a_namespace_template_holds_all_that_autoscale_needs() {
    let mut setting = setting(Kind::ServiceBus, [2, 8, 2], &["cpu > 75 +next"]).with_window(
        "Office",
        [8; 3],
        "Mon-Fri 08:00-17:00",
        "Europe/Berlin",
    );
    setting.target.queue = "orders".to_owned();
    let written: Value = serde_json::from_str(
        &template(&setting, Extras { creates_target: true, has_alerts: false }).unwrap().text,
    )
    .unwrap();
    let [namespace, queue, scale] = &written["resources"].as_array().unwrap()[..] else {
        panic!("{written}")
    };
    assert_eq!((&namespace["sku"]["capacity"], &queue["name"]), (&json!(2), &json!("orders-prod/orders")));
    let properties = &scale["properties"];
    assert_eq!(properties["enabled"], true);
    assert_eq!(
        properties["targetResourceUri"],
        "[resourceId('Microsoft.ServiceBus/namespaces', 'orders-prod')]"
    );
    assert_eq!(properties["profiles"][0]["name"], r#"{"name":"Default","for":"Office"}"#);
    assert_eq!(properties["profiles"][0]["rules"][0]["scaleAction"]["type"], "ServiceAllowedNextValue");
    let days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];
    let end = json!({"timeZone": "W. Europe Standard Time", "days": days, "hours": [17], "minutes": [0]});
    assert_eq!(properties["profiles"][0]["recurrence"]["schedule"], end);
}

#[test]
fn every_public_file_opens_comes_back_intact_and_takes_an_edit() {
    let Some(folder) = crate::testing::shared("corpus/azure") else { return };
    for entry in std::fs::read_dir(folder)
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.file_name() != "SOURCES.tsv")
    {
        let name = entry.file_name().into_string().unwrap();
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let all = match open(&[File::pasted(&text)]) {
            Err(cause) if name == "azcli-rule-create-output.json" && cause.contains("lone rule") => continue,
            opened => opened.unwrap_or_else(|cause| panic!("{name}: {cause}")),
        };
        for (index, opened) in all.iter().enumerate() {
            let setting = opened.document.design.policy().azure().unwrap();
            assert_eq!(opened.document.export(Format::OpenedFile).unwrap().text, text, "{name}");
            let invalid = setting.unresolved.iter().any(|unresolved| {
                unresolved.blocks() && !matches!(unresolved.cause, Cause::Parameter { .. })
            });
            // One real template forgets the brackets around its threshold's expression.
            let faulty = name.contains("placeholders") || name.starts_with("rds-vmss");
            assert_eq!(invalid, faulty, "{name}: {:?}", setting.unresolved);
            if setting.unresolved.iter().any(|unresolved| unresolved.blocks()) {
                continue;
            }
            for written in both_files(setting) {
                let again = setting_in(&written.text);
                let behaviour = |setting: &Setting| {
                    let rules = |rule: &crate::azure::Rule| crate::azure::Rule {
                        resource: String::new(),
                        ..rule.clone()
                    };
                    let week = crate::azure::schedule::resolve(
                        setting,
                        crate::time::Span::lasting(0, 60 * crate::time::YEAR / 1000),
                    );
                    (
                        setting.is_on(),
                        week,
                        setting
                            .profiles
                            .iter()
                            .map(|profile| {
                                (
                                    profile.range(),
                                    profile.default,
                                    profile.dates().map(|dates| dates.span()),
                                    profile.rules.iter().map(rules).collect::<Vec<_>>(),
                                )
                            })
                            .collect::<Vec<_>>(),
                    )
                };
                assert_eq!(behaviour(&again), behaviour(setting), "{name}");
            }
            let mut edited = setting.clone();
            // One template allows no more than 100.
            edited.edit(1, |profile| profile.maximum += if profile.maximum < 100 { 1 } else { -1 });
            edited.edit(1, |profile| profile.rules.iter_mut().take(1).for_each(|rule| rule.threshold += 1.0));
            let patched =
                with_edit(&opened.document, |setting| *setting = edited.clone()).export(Format::OpenedFile);
            let patched = patched.unwrap_or_else(|cause| panic!("{name}: {cause}"));
            let again = open(&[File::pasted(&patched.text)]).unwrap().remove(index).document;
            assert_eq!(again.design.policy().azure().unwrap().profiles, edited.profiles, "{name}");
            // A nested template's default is given a value, on three lines for each of the two edits.
            assert!(patched.text.lines().count() - text.lines().count() <= 6, "{name}");
        }
    }
}

fn any_expression() -> impl Strategy<Value = String> {
    let functions = "concat|format|take|skip|substring|padLeft|split|range|div|mul|json|union|if|resourceId|createArray|\
        createObject|indexOf|lastIndexOf|replace|length|first|int|max|join|map|reduce|lambda|variables|parameters";
    let name = prop::string::string_regex(functions).unwrap().boxed();
    "'[{}0aİ/,]{0,4}'|-?[0-9]{1,2}|-?[0-9]{17}|[,)'.]".prop_recursive(4, 24, 3, move |inner| {
        (name.clone(), prop::collection::vec(inner, 0..4), "(\\[0\\]|\\.a)?")
            .prop_map(|(name, arguments, access)| format!("{name}({}){access}", arguments.join(",")))
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn any_expression_gives_a_usable_number_or_a_cause(expression in any_expression()) {
        match threshold_of("", &format!("[{expression}]")) {
            Ok(number) => prop_assert!(number.abs() <= crate::limits::NUMBER),
            Err(cause) => prop_assert!(!matches!(cause, Cause::UnknownKey { .. }), "{:?}", cause),
        }
    }
}

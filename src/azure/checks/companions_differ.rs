use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "companions-differ",
        severity: Severity::Warning,
        explanation: "Each repeating window ends with its own copy of the default. When an edit reaches only some \
            copies, the default behaves differently depending on which window ended last.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for copy in &setting.profiles {
        let original = setting.condition_of(copy);
        if original.scales_like(copy) {
            continue;
        }
        let starts = copy.recurrence().map(|recurrence| recurrence.window.to_string()).unwrap_or_default();
        let headline = format!("The copy of {} that starts {starts} has drifted.", original.title());
        let detail = match (copy.range(), original.range()) {
            _ if copy.rules != original.rules => "Its rules differ.".to_owned(),
            (own, other) => format!(
                "It keeps {own} with default {}, against {other} with default {}.",
                copy.default, original.default
            ),
        };
        found.push(
            CHECK
                .code
                .at(copy.place(Field::Rules), headline, detail)
                .fix("Make it the same", [Edit::Realign { copy: copy.id }]),
        );
    }
}

//! Writes values in Bicep, indented by two spaces.

use serde_json::Value;

/// `text` gives the expression for a string.
pub fn value(written: &Value, indent: &str, text: &mut dyn FnMut(&str) -> String) -> String {
    let inner = format!("{indent}  ");
    let block = |open, lines: Vec<String>, close| match lines.is_empty() {
        true => format!("{open}{close}"),
        false => format!(
            "{open}\n{}{indent}{close}",
            lines.iter().map(|line| format!("{inner}{line}\n")).collect::<String>()
        ),
    };
    match written {
        Value::String(string) => text(string),
        // Bicep has no decimal literals.
        Value::Number(number) if !number.is_i64() => format!("json('{number}')"),
        Value::Array(items) => block('[', items.iter().map(|item| value(item, &inner, text)).collect(), ']'),
        Value::Object(members) => {
            let line = |(name, member): (&String, &Value)| {
                format!("{}: {}", key(name, text), value(member, &inner, text))
            };
            block('{', members.iter().map(line).collect(), '}')
        }
        other => other.to_string(),
    }
}

pub fn key(key: &str, text: &mut dyn FnMut(&str) -> String) -> String {
    let is_plain = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain && !["true", "false", "null"].contains(&key) {
        return key.to_owned();
    }
    let expression = text(key);
    if expression.starts_with('\'') { expression } else { format!("'${{{expression}}}'") }
}

/// Text for between quotation marks, in which nothing is worked out.
pub fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '\\' | '\'' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{{{:x}}}", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect::<String>().replace("${", "\\${")
}

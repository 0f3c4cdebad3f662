//! Writes HCL, laid out as `terraform fmt` would.

use serde_json::Value;

pub struct Block {
    pub head: String,
    /// Each argument with its expression.
    pub values: Vec<(String, String)>,
    pub children: Vec<Block>,
}

impl Block {
    pub fn new(head: impl Into<String>) -> Self {
        Self { head: head.into(), values: Vec::new(), children: Vec::new() }
    }

    /// A list of objects becomes blocks. `text` gives the expression for a string.
    pub fn of(head: impl Into<String>, arguments: &Value, text: &mut dyn FnMut(&str) -> String) -> Self {
        let mut block = Self::new(head);
        for (name, value) in arguments.as_object().into_iter().flatten() {
            match value.as_array().filter(|items| items.first().is_some_and(Value::is_object)) {
                Some(items) => block.children.extend(items.iter().map(|item| Self::of(name, item, text))),
                None => block.set(name, expression(value, text)),
            }
        }
        block
    }

    pub fn set(&mut self, name: &str, expression: impl Into<String>) {
        self.values.push((name.to_owned(), expression.into()));
    }

    pub fn with(mut self, name: &str, expression: impl Into<String>) -> Self {
        self.set(name, expression);
        self
    }

    pub fn text(&self) -> String {
        self.indented("")
    }

    fn indented(&self, indent: &str) -> String {
        let inner = format!("{indent}  ");
        let width = self.values.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let values: String =
            self.values.iter().map(|(name, value)| format!("{inner}{name:width$} = {value}\n")).collect();
        let sections = [values].into_iter().chain(self.children.iter().map(|child| child.indented(&inner)));
        let body = sections.filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n");
        format!("{indent}{} {{\n{body}{indent}}}\n", self.head)
    }
}

/// `text` gives the expression for a string.
pub fn expression(value: &Value, text: &mut dyn FnMut(&str) -> String) -> String {
    match value {
        Value::String(string) => text(string),
        Value::Array(items) => list(items.iter().map(|item| expression(item, text))),
        Value::Object(members) if !members.is_empty() => {
            let mut pair = |(key, value): (&String, &Value)| {
                let key = Some(text(key))
                    .filter(|key| key.starts_with('"'))
                    .unwrap_or_else(|| format!("({})", text(key)));
                format!("{key} = {}", expression(value, text))
            };
            format!("{{ {} }}", members.iter().map(&mut pair).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// Text for between quotation marks, in which nothing is worked out.
pub fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '\\' | '"' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect::<String>().replace("${", "$${").replace("%{", "%%{")
}

pub fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

pub fn list(expressions: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", expressions.into_iter().collect::<Vec<_>>().join(", "))
}

//! Writes HCL, laid out as `terraform fmt` would.

pub struct Block {
    pub head: String,
    /// Each argument with its expression.
    pub values: Vec<(&'static str, String)>,
    pub children: Vec<Block>,
}

impl Block {
    pub fn new(head: impl Into<String>) -> Self {
        Self { head: head.into(), values: Vec::new(), children: Vec::new() }
    }

    pub fn set(&mut self, name: &'static str, expression: impl Into<String>) {
        self.values.push((name, expression.into()));
    }

    pub fn with(mut self, name: &'static str, expression: impl Into<String>) -> Self {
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

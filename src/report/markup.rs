//! A document as a list of blocks, written as HTML or as Markdown. All text is escaped here, so users' text stays text.

use crate::chart::svg::escaped;

pub enum Block {
    /// Level 1 is the title.
    Heading(usize, String),
    Paragraph(String),
    /// Of less weight.
    Aside(String),
    List(Vec<Item>),
    /// The first row holds the titles.
    Table(Vec<Vec<String>>),
    /// SVG. Markdown leaves it out.
    Figure(String),
    Link {
        text: String,
        address: String,
    },
}

/// `lead` is bold, and `code` is one of ours. Either may be empty.
#[derive(Default)]
pub struct Item {
    pub lead: String,
    pub code: &'static str,
    pub text: String,
    pub is_bad: bool,
}

impl Item {
    pub fn new(lead: &str, text: impl Into<String>) -> Self {
        Self { lead: lead.to_owned(), text: text.into(), ..Self::default() }
    }

    pub fn bad_if(self, is_bad: bool) -> Self {
        Self { is_bad, ..self }
    }

    /// `bold` and `code` give each part its markup, and `plain` escapes text.
    fn written(
        &self,
        bold: fn(String) -> String,
        code: fn(&str) -> String,
        plain: fn(&str) -> String,
    ) -> String {
        let lead = (!self.lead.is_empty()).then(|| bold(plain(&self.lead)));
        let head = lead
            .into_iter()
            .chain((!self.code.is_empty()).then(|| code(self.code)))
            .collect::<Vec<_>>()
            .join(" ");
        if head.is_empty() { plain(&self.text) } else { format!("{head}: {}", plain(&self.text)) }
    }
}

/// So that it becomes no link, tag, emphasis, formula, mention or workflow command.
fn plain(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '&' | '@' | '~' => format!("\\{c}"),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    let text: String = text.chars().map(escape).collect();
    text.replace("://", "\\://").replace("www.", "www\\.").replace("::", "\\:\\:").replace("$$", "\\$\\$")
}

/// With nothing in it that could end the link, and with no scheme that runs a script.
fn web_address(address: &str) -> String {
    let is_web = address.starts_with("http://") || address.starts_with("https://");
    let encoded = |c: char| {
        if c.is_ascii_control() || " <>()\"'\\".contains(c) {
            format!("%{:02X}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    format!("{}{}", if is_web { "" } else { "https://" }, address.chars().map(encoded).collect::<String>())
}

pub fn markdown(blocks: &[Block]) -> String {
    let row = |cells: &Vec<String>| {
        format!("| {} |", cells.iter().map(|cell| plain(cell)).collect::<Vec<_>>().join(" | "))
    };
    let written = |block: &Block| {
        Some(match block {
            Block::Heading(level, text) => format!("{} {}", "#".repeat(level + 1), plain(text)),
            Block::Paragraph(text) | Block::Aside(text) => plain(text),
            Block::List(items) => {
                let line = |item: &Item| {
                    format!(
                        "- {}",
                        item.written(|lead| format!("**{lead}**"), |code| format!("`{code}`"), plain)
                    )
                };
                items.iter().map(line).collect::<Vec<_>>().join("\n")
            }
            Block::Table(rows) => {
                let (titles, rest) = rows.split_first()?;
                [row(titles), format!("|{}", "---|".repeat(titles.len()))]
                    .into_iter()
                    .chain(rest.iter().map(row))
                    .collect::<Vec<_>>()
                    .join("\n")
            }
            Block::Figure(_) => return None,
            Block::Link { text, address } => format!("[{}]({})", plain(text), web_address(address)),
        })
    };
    blocks.iter().filter_map(written).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// One file, with no script and no outside request.
pub fn html(title: &str, blocks: &[Block]) -> String {
    let row = |tag: &str, cells: &[String]| {
        format!(
            "<tr>{}</tr>",
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))).collect::<String>()
        )
    };
    let written = |block: &Block| match block {
        Block::Heading(level, text) => format!("<h{level}>{}</h{level}>", escaped(text)),
        Block::Paragraph(text) => format!("<p>{}</p>", escaped(text)),
        Block::Aside(text) => format!("<p class=\"aside\">{}</p>", escaped(text)),
        Block::List(items) => {
            let line = |item: &Item| {
                let text = item.written(
                    |lead| format!("<b>{lead}</b>"),
                    |code| format!("<code>{code}</code>"),
                    escaped,
                );
                format!("<li{}>{text}</li>", if item.is_bad { " class=\"bad\"" } else { "" })
            };
            format!("<ul>{}</ul>", items.iter().map(line).collect::<String>())
        }
        Block::Table(rows) => {
            let rows = rows
                .iter()
                .enumerate()
                .map(|(index, cells)| row(if index == 0 { "th" } else { "td" }, cells));
            format!("<table>{}</table>", rows.collect::<String>())
        }
        Block::Figure(svg) => format!("<figure>{svg}</figure>"),
        Block::Link { text, address } => {
            format!("<p><a href=\"{}\">{}</a></p>", escaped(&web_address(address)), escaped(text))
        }
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n{}\n</body>\n</html>\n",
        escaped(title),
        include_str!("document.css"),
        blocks.iter().map(written).collect::<Vec<_>>().join("\n")
    )
}

//! The pages of `docs/`, built into the worker so that Help works offline.

use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd, html};

macro_rules! pages {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../docs/", $name)))),+] };
}

/// In the order in which Help lists them: designing, fixing, surveying, and then the reference.
const PAGES: &[(&str, &str)] = pages!(
    "guide.md",
    "designing.md",
    "deploying.md",
    "sources.md",
    "metrics.md",
    "history.md",
    "tuning.md",
    "reviews.md",
    "survey.md",
    "simulation.md",
    "azure.md",
    "alibaba.md",
    "checks.md",
    "formats.md",
    "command-line.md",
    "keys.md",
    "hosting.md",
    "performance.md",
    "architecture.md"
);

/// Each page's file and title.
pub fn contents() -> Vec<(String, String)> {
    let title = |text: &str| text.lines().next().unwrap_or_default().trim_start_matches("# ").to_owned();
    PAGES.iter().map(|(name, text)| ((*name).to_owned(), title(text))).collect()
}

/// As HTML. A heading, and the code at the start of a table's row, can be linked to by `manual-` and its name.
pub fn page(name: &str) -> Result<String, String> {
    let (_, text) =
        PAGES.iter().find(|(own, _)| *own == name).ok_or(format!("The manual has no page {name}."))?;
    let events: Vec<Event> = Parser::new_ext(text, Options::ENABLE_TABLES).collect();
    let mut linked = Vec::new();
    for (index, event) in events.iter().cloned().enumerate() {
        linked.push(match (event, &events[index + 1..]) {
            (Event::Start(Tag::Heading { level, classes, attrs, .. }), rest) => {
                Event::Start(Tag::Heading { level, classes, attrs, id: Some(anchor(rest)) })
            }
            (Event::Start(Tag::TableRow), [_, Event::Code(code), ..]) if name == "checks.md" => {
                Event::Html(format!("<tr id=\"manual-{code}\" tabindex=\"-1\">").into())
            }
            (Event::Start(Tag::Image { link_type, dest_url, title, id }), _) => Event::Start(Tag::Image {
                link_type,
                dest_url: crate::source::files::name_of(&dest_url).to_owned().into(),
                title,
                id,
            }),
            (event, _) => event,
        });
    }
    let mut page = String::new();
    html::push_html(&mut page, linked.into_iter());
    // The Content-Security-Policy allows no style in an attribute.
    Ok(page.replace(" style=\"text-align: right\"", " class=\"right\""))
}

/// As GitHub makes it of a heading's words.
fn anchor(heading: &[Event]) -> CowStr<'static> {
    let inside = heading.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words: String = inside
        .filter_map(
            |event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None },
        )
        .collect();
    format!(
        "manual-{}",
        words.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    )
    .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_page_is_in_help_and_every_link_leads_somewhere() {
        let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
        let pages = std::fs::read_dir(&docs).unwrap().filter(|entry| {
            entry.as_ref().unwrap().path().extension().is_some_and(|extension| extension == "md")
        });
        assert_eq!(pages.count(), PAGES.len());
        for (name, text) in PAGES {
            for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
                match event {
                    Event::Start(Tag::Image { dest_url, .. }) => {
                        assert!(docs.join(&*dest_url).exists(), "{name}: {dest_url}")
                    }
                    Event::Start(Tag::Link { dest_url, .. }) if !dest_url.starts_with("https://") => {
                        let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
                        let target = page(if file.is_empty() { name } else { file }).unwrap();
                        assert!(
                            anchor.is_empty() || target.contains(&format!("id=\"manual-{anchor}\"")),
                            "{name}: {dest_url}"
                        );
                    }
                    _ => {}
                }
            }
        }
    }

    #[test]
    fn every_finding_can_be_linked_to() {
        let checks = page("checks.md").unwrap();
        for code in crate::assess::catalogue().into_iter().flat_map(|(_, codes)| codes) {
            assert!(checks.contains(&format!("id=\"manual-{}\"", code.name)), "{}", code.name);
        }
    }
}

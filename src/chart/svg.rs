//! The same marks as SVG, for a document that is printed.

use super::Stack;
use super::paint::{FONT_SIZE, Ink, Mark, Palette, Text};

pub fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(c)),
        _ if c.is_control() && !c.is_whitespace() => " ".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

impl Stack {
    /// `summary` is for those who cannot see it.
    pub fn svg(&self, width: f64, summary: &str) -> String {
        let marks: String = self.marks.iter().map(element).collect();
        format!(
            r#"<svg viewBox="0 0 {width} {}" role="img" aria-label="{}" font-size="{FONT_SIZE}">{marks}</svg>"#,
            self.height,
            escaped(summary)
        )
    }
}

fn element(mark: &Mark) -> String {
    let colour = |ink: &Ink| format!("#{:06x}", Palette::Light.rgb(*ink));
    let listed = |points: &[(f64, f64)]| {
        points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
    };
    let area = |points: &[(f64, f64)], ink, alpha: &f64| {
        format!(r#"<polygon points="{}" fill="{}" opacity="{alpha:.2}"/>"#, listed(points), colour(ink))
    };
    match mark {
        Mark::Box { from, to, ink, alpha } => area(&[*from, (to.0, from.1), *to, (from.0, to.1)], ink, alpha),
        Mark::Area { points, ink, alpha } => area(points, ink, alpha),
        Mark::Line { points, ink, width } => format!(
            r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="{width}"/>"#,
            listed(points),
            colour(ink)
        ),
        Mark::Text { at: (x, y), text, ink, style } => {
            let manner = match style {
                Text::Left => "",
                Text::Centre => r#" text-anchor="middle""#,
                Text::Right => r#" text-anchor="end""#,
                Text::Bold => r#" font-weight="bold""#,
            };
            format!(
                r#"<text x="{x:.1}" y="{y:.1}" dy=".35em" fill="{}"{manner}>{}</text>"#,
                colour(ink),
                escaped(text)
            )
        }
    }
}

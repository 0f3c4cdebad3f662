//! Comments of the form `scalewright: allow CODE`, in JSON, HCL and Bicep alike.

use std::ops::Range;

const PHRASE: &str = "scalewright: allow ";
const COMMENT_MARKS: [&str; 3] = ["#", "//", "/*"];

pub struct Allowance {
    pub code: String,
    /// The block that follows the comment, or that starts on its line.
    pub block: Range<usize>,
}

/// `quote` is what the language's strings stand between.
pub fn allowances(text: &str, quote: char) -> Vec<Allowance> {
    let mut all = Vec::new();
    for (at, _) in text.match_indices(PHRASE).take(crate::limits::ITEMS) {
        let line_start = text[..at].rfind('\n').map_or(0, |end| end + 1);
        let Some(code_before) =
            COMMENT_MARKS.iter().find_map(|mark| text[line_start..at].trim_end().strip_suffix(mark))
        else {
            continue;
        };
        if code_before.matches(quote).count() % 2 == 1 {
            continue;
        }
        let block = block_from(text, line_start, quote);
        // A reason may follow the codes, after a colon or a dash.
        let words = text[at + PHRASE.len()..]
            .lines()
            .next()
            .unwrap_or_default()
            .split([' ', ','])
            .filter(|word| !word.is_empty());
        for word in words.take_while(|word| word.starts_with(|c: char| c.is_ascii_lowercase())) {
            let code: String = word.chars().take_while(|c| c.is_ascii_alphanumeric() || *c == '-').collect();
            let is_last = code != word;
            all.push(Allowance { code, block: block.clone() });
            if is_last {
                break;
            }
        }
    }
    all
}

/// From `start` to the end of the first line of code after which all brackets are closed. A decorator is no such line.
fn block_from(text: &str, start: usize, quote: char) -> Range<usize> {
    let (mut depth, mut end, mut is_decorator) = (0, start, false);
    for line in text[start..].split_inclusive('\n') {
        end += line.len();
        let code = without_strings_and_comments(line, quote);
        if depth == 0 {
            is_decorator = code.trim_start().starts_with('@');
        }
        depth += code.matches(['{', '[', '(']).count() as i64 - code.matches(['}', ']', ')']).count() as i64;
        if depth <= 0 && !code.trim().is_empty() && !is_decorator {
            break;
        }
    }
    start..end
}

fn without_strings_and_comments(line: &str, quote: char) -> String {
    let (mut code, mut is_in_string, mut is_escaped) = (String::new(), false, false);
    for (at, c) in line.char_indices() {
        if is_in_string {
            is_in_string = is_escaped || c != quote;
            is_escaped = !is_escaped && c == '\\';
        } else if COMMENT_MARKS.iter().any(|mark| line[at..].starts_with(mark)) {
            break;
        } else {
            is_in_string = c == quote;
            code.push(c);
        }
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covered(text: &str, quote: char) -> Vec<(String, &str)> {
        let last_line = |block: Range<usize>| text[block].lines().last().unwrap().trim();
        allowances(text, quote)
            .into_iter()
            .map(|allowance| (allowance.code, last_line(allowance.block)))
            .collect()
    }

    #[test]
    fn a_comment_covers_the_next_block_and_no_more() {
        let hcl = "# scalewright: allow flapping, disabled: agreed with them\n\nrule {\n  a = \"}\" # }\n} # first\nrule {\n}\n";
        assert_eq!(
            covered(hcl, '"'),
            [("flapping".to_owned(), "} # first"), ("disabled".to_owned(), "} # first")]
        );
        let bicep =
            "// scalewright: allow disabled\n@description('x')\nresource a 'b' = {\n} // a\nvar c = 1\n";
        assert_eq!(covered(bicep, '\''), [("disabled".to_owned(), "} // a")]);
        let beside = "a = 1 // scalewright: allow flapping\nb = 2\n";
        assert_eq!(covered(beside, '"'), [("flapping".to_owned(), "a = 1 // scalewright: allow flapping")]);
    }

    #[test]
    fn the_phrase_in_a_string_allows_nothing() {
        assert_eq!(
            covered("name = \"# scalewright: allow flapping\"\nb = \"scalewright: allow disabled\"\n", '"'),
            []
        );
    }
}

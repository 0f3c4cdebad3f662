//! Cuts JSON, HCL, Bicep or a shell script into the pieces that get a colour on screen.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Plain,
    Comment,
    Text,
    /// A string that names a member.
    Key,
    /// A number, a truth value or null.
    Constant,
    Keyword,
}

const KEYWORDS: [&str; 19] = [
    "resource",
    "variable",
    "locals",
    "data",
    "terraform",
    "provider",
    "param",
    "var",
    "module",
    "output",
    "if",
    "then",
    "else",
    "fi",
    "for",
    "do",
    "done",
    "case",
    "esac",
];

/// Together they are the whole text.
pub fn pieces(text: &str) -> Vec<(Piece, &str)> {
    let (mut all, mut at, mut plain_from) = (Vec::new(), 0, 0);
    while at < text.len() {
        let (piece, length) = first_piece(&text[at..], &text[..at]);
        if piece != Piece::Plain {
            all.extend([(Piece::Plain, &text[plain_from..at]), (piece, &text[at..at + length])]);
            plain_from = at + length;
        }
        at += length;
    }
    all.push((Piece::Plain, &text[plain_from..]));
    all
}

fn first_piece(rest: &str, before: &str) -> (Piece, usize) {
    let is_of_word = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    let line_length = || rest.find('\n').unwrap_or(rest.len());
    let first = rest.chars().next().unwrap_or(' ');
    if (first == '#' || rest.starts_with("//")) && before.chars().next_back().is_none_or(char::is_whitespace)
    {
        return (Piece::Comment, line_length());
    }
    if first == '"' || first == '\'' {
        let mut is_escaped = false;
        let closes = |(_, c): &(usize, char)| {
            let is_end = !is_escaped && (*c == first || *c == '\n');
            is_escaped = !is_escaped && *c == '\\';
            is_end
        };
        let length = rest.char_indices().skip(1).find(closes).map_or(rest.len(), |(end, _)| end + 1);
        return (if rest[length..].starts_with(':') { Piece::Key } else { Piece::Text }, length);
    }
    let word = &rest[..rest.find(|c| !is_of_word(c)).unwrap_or(rest.len())];
    let is_name = rest[word.len()..].trim_start_matches(' ').starts_with([':', '=']);
    match word {
        "" => (Piece::Plain, first.len_utf8()),
        "true" | "false" | "null" => (Piece::Constant, word.len()),
        _ if word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
            && word.parse::<f64>().is_ok() =>
        {
            (Piece::Constant, word.len())
        }
        _ if KEYWORDS.contains(&word) && !is_name => (Piece::Keyword, word.len()),
        _ => (Piece::Plain, word.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::Piece::*;

    #[test]
    fn each_piece_has_its_kind_and_nothing_is_lost() {
        let text = "resource \"a\\\"#\" { \"k\": -1.5, é = true // why\n url = x://y 'open";
        let pieces = super::pieces(text);
        assert_eq!(pieces.iter().map(|(_, text)| *text).collect::<String>(), text);
        let coloured: Vec<_> = pieces.into_iter().filter(|(piece, _)| *piece != Plain).collect();
        assert_eq!(
            coloured,
            [
                (Keyword, "resource"),
                (Text, "\"a\\\"#\""),
                (Key, "\"k\""),
                (Constant, "-1.5"),
                (Constant, "true"),
                (Comment, "// why"),
                (Text, "'open")
            ]
        );
    }
}

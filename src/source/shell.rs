//! Text in shell commands.

/// One word for a POSIX shell.
pub fn quote(text: &str) -> String {
    let plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:,".contains(c));
    if plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// A command that prints one line as it is. `echo` may act on backslashes.
pub fn print(line: &str) -> String {
    format!(r"printf '%s\n' {}", quote(line))
}

//! Which of several policies a name or a number means.

use super::Opened;
use crate::words::quoted;

#[derive(Debug, thiserror::Error)]
pub enum Unchosen {
    #[error("No setting has the name or the number {}. {}", quoted(.0), listing(.1))]
    Unknown(String, Vec<String>),
    #[error("There are {} settings. {}", .0.len(), listing(.0))]
    Several(Vec<String>),
}

fn listing(lines: &[String]) -> String {
    format!("Choose with --setting:{}", lines.iter().map(|line| format!("\n  {line}")).collect::<String>())
}

fn lines<'a>(numbered: impl Iterator<Item = (usize, &'a Opened)>) -> Vec<String> {
    numbered
        .map(|(index, opened)| format!("{}  {}  {}", index + 1, opened.name, opened.whereabouts()))
        .collect()
}

/// The places of those with a name or an address, in every environment, or of the one with a number. Without a wish,
/// of all.
pub fn choose(all: &[Opened], wanted: Option<&str>) -> Result<Vec<usize>, Unchosen> {
    let Some(wanted) = wanted else { return Ok((0..all.len()).collect()) };
    if let Some(number) = wanted.parse::<usize>().ok().filter(|number| (1..=all.len()).contains(number)) {
        return Ok(vec![number - 1]);
    }
    let is_named = |index: &usize| {
        let opened = &all[*index];
        [&opened.name, &opened.document.design.policy().name()]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(wanted))
            || opened.address == wanted
    };
    let named: Vec<usize> = (0..all.len()).filter(is_named).collect();
    if named.is_empty() {
        return Err(Unchosen::Unknown(wanted.to_owned(), lines(all.iter().enumerate())));
    }
    Ok(named)
}

impl super::Project {
    /// The one policy that is meant. One that is switched off is meant only if there is no other.
    pub fn only(&self, wanted: Option<&str>) -> Result<&Opened, Unchosen> {
        let mut chosen = choose(&self.opened, wanted)?;
        if chosen.iter().any(|index| !self.opened[*index].is_switched_off()) {
            chosen.retain(|index| !self.opened[*index].is_switched_off());
        }
        match chosen[..] {
            [only] => Ok(&self.opened[only]),
            _ => Err(Unchosen::Several(lines(chosen.into_iter().map(|index| (index, &self.opened[index]))))),
        }
    }
}

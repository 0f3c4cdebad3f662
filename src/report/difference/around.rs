//! Changes around a policy that decide how it is judged. They could hide a change to the policy, so they are listed.

use super::Pair;
use crate::assess;
use crate::choice::Choice;
use crate::design::Design;
use crate::edit::outline::{Change, listed};
use crate::project::Opened;

/// `files` are the design files of the old side and of the new.
pub fn changes(pair: &Pair, files: [Option<&Design>; 2]) -> Vec<Change> {
    let mut all = Vec::new();
    let mut differs = |what: &str, [before, after]: [String; 2]| {
        all.extend((before != after).then(|| Change { what: what.to_owned(), before, after }))
    };
    let allowed = |side: Option<&Opened>| {
        let comments = side
            .iter()
            .flat_map(|opened| &opened.document.design.dismissed)
            .filter(|dismissal| dismissal.is_comment);
        listed(comments.map(|dismissal| &dismissal.code).collect::<std::collections::BTreeSet<_>>())
    };
    differs("Allowed by comments", [allowed(pair.old), allowed(pair.new)]);
    let each = |words: &dyn Fn(&Design) -> String| files.map(|file| file.map_or("none".to_owned(), words));
    if files[0].map(|design| &design.expectations) != files[1].map(|design| &design.expectations) {
        differs("Design file: expectations", each(&expectations));
    }
    let mut loads = each(&Design::load_in_words);
    let [Some(old), Some(new)] = files else {
        differs("Design file: load", loads);
        return all;
    };
    if loads[0] == loads[1]
        && old.load != new.load
        && old.policy().watched().len() == new.policy().watched().len()
    {
        loads[1] += ", changed in its details";
    }
    differs("Design file: load", loads);
    differs(
        "Design file: scenarios",
        each(&|design| listed(design.scenarios().iter().map(|scenario| scenario.change.words()))),
    );
    differs("Design file: size", each(&|design| design.sku.clone()));
    for which in old.policy().assumptions() {
        differs(&format!("Design file: {}", which.wire()), each(&|design| design.assumptions.get(*which)));
    }
    all
}

fn expectations(design: &Design) -> String {
    listed(design.expectations.iter().map(|expectation| assess::judge(design, expectation, Err("")).promise))
}

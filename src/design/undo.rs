//! The steps that can be taken back and made again.

use super::Document;

const MOST_STEPS: usize = 200;

#[derive(Default)]
pub struct Undo {
    past: Vec<Document>,
    future: Vec<Document>,
}

impl Undo {
    /// Starts a step, from the document as it was `before`.
    pub fn record(&mut self, before: Document) {
        self.past.drain(..self.past.len().saturating_sub(MOST_STEPS - 1));
        self.past.push(before);
        self.future.clear();
    }

    pub fn can_go(&self, back: bool) -> bool {
        !if back { &self.past } else { &self.future }.is_empty()
    }

    /// The document one step from `current`, if there is one.
    pub fn go(&mut self, back: bool, current: Document) -> Option<Document> {
        let (from, to) =
            if back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        let document = from.pop()?;
        to.push(current);
        Some(document)
    }
}

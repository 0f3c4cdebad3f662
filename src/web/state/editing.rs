//! Changing the open document: undo steps, gestures, and text that is being typed.

use leptos::prelude::*;

use super::{App, reveal};
use crate::design::{Design, Document, Edit, Undo};

/// Typing in one field, or one drag. Its changes make one undo step.
struct Gesture {
    id: usize,
    /// The document as it was when the gesture began.
    entry: Document,
}

/// What one field shows in place of its value.
#[derive(Clone, PartialEq)]
pub enum Draft {
    /// The design holds this text's value.
    Taken(String),
    /// The design holds the value from before the typing.
    Pending { text: String, error: Option<String> },
}

#[derive(Clone, Copy, Default)]
pub struct Editing {
    undo: RwSignal<Undo>,
    gesture: RwSignal<Option<Gesture>>,
    is_within_gesture: StoredValue<bool>,
    /// With the serial number of its field. Only one field has a draft at a time.
    pub draft: RwSignal<Option<(usize, Draft)>>,
    /// Why each field was left with text that it could not take. Edits to other fields must not hide that.
    pub refusals: RwSignal<Vec<(usize, String)>>,
    /// Whether the last thing that the user did was to leave such text.
    pub is_refusal_last: StoredValue<bool>,
}

impl Editing {
    /// Whether a field with a higher serial number shows, or has refused, text that it does not hold.
    pub fn has_untaken_text_after(self, serial: usize) -> bool {
        let is_pending =
            |(field, draft): &(usize, Draft)| *field > serial && matches!(draft, Draft::Pending { .. });
        self.refusals.with(|all| all.iter().any(|(field, _)| *field > serial))
            || self.draft.with(|draft| draft.as_ref().is_some_and(is_pending))
    }

    pub(super) fn reset(self) {
        self.undo.set(Undo::default());
        self.gesture.set(None);
        self.draft.set(None);
        self.refusals.set(Vec::new());
    }
}

impl App {
    /// Changes the policy. Goes to what was added, and tells of any side effect.
    pub fn try_apply(self, edits: Vec<Edit>) -> Result<(), String> {
        let mut document = self.document.get_untracked();
        let applied = document.design.apply(edits, self.now)?;
        self.replace(document);
        if let Some(place) = &applied.focus {
            reveal(place);
        }
        self.tell_all(&applied.remarks);
        Ok(())
    }

    pub fn apply(self, edits: impl IntoIterator<Item = impl Into<Edit>>) {
        if let Err(cause) = self.try_apply(edits.into_iter().map(Into::into).collect()) {
            self.complain(cause);
        }
    }

    /// Changes anything in the design but its policy.
    pub fn edit(self, change: impl FnOnce(&mut Design)) {
        let mut document = self.document.get_untracked();
        change(&mut document.design);
        document.design.settle();
        self.replace(document);
    }

    /// One undo step, or a part of the gesture's, if anything differs.
    pub fn replace(self, document: Document) {
        if self.document.with_untracked(|current| *current == document) {
            return;
        }
        if !self.editing.is_within_gesture.get_value() {
            self.end_gesture();
            self.editing.draft.set(None);
            self.editing.undo.write().record(self.document.get_untracked());
        }
        self.show(document);
    }

    fn show(self, document: Document) {
        self.editing.is_refusal_last.set_value(false);
        self.notice.maybe_update(|notice| {
            notice.take_if(|notice| notice.kind != super::NoticeKind::Lasting).is_some()
        });
        self.saving.soon(&document);
        self.document.set(document);
    }

    /// Makes the changes of `work` from how things were before the gesture, so that half-typed values leave no trace.
    pub fn in_gesture<T>(self, id: usize, work: impl FnOnce() -> T) -> T {
        let entry = self.editing.gesture.with_untracked(|gesture| {
            gesture.as_ref().filter(|gesture| gesture.id == id).map(|gesture| gesture.entry.clone())
        });
        if entry.is_none() {
            self.end_gesture();
            self.editing.gesture.set(Some(Gesture { id, entry: self.document.get_untracked() }));
        }
        self.editing.is_within_gesture.set_value(true);
        if let Some(entry) = entry {
            self.replace(entry);
        }
        let result = untrack(work);
        self.editing.is_within_gesture.set_value(false);
        result
    }

    pub fn end_gesture(self) {
        let Some(gesture) = self.editing.gesture.try_update(Option::take).flatten() else { return };
        if self.document.with_untracked(|current| *current != gesture.entry) {
            self.editing.undo.write().record(gesture.entry);
        }
    }

    pub fn can_travel(self, back: bool) -> bool {
        let has_changed = |gesture: &Gesture| self.document.with(|current| *current != gesture.entry);
        if self.editing.gesture.with(|gesture| gesture.as_ref().is_some_and(has_changed)) {
            return back;
        }
        self.editing.undo.with(|undo| undo.can_go(back))
    }

    /// Undo or redo. Text that the design has not taken is the first thing to be undone.
    pub fn travel(self, back: bool) {
        let draft = self.editing.draft.try_update(Option::take).flatten();
        let was_refused = self.editing.is_refusal_last.get_value()
            && self.editing.refusals.with_untracked(|all| !all.is_empty());
        self.editing.refusals.set(Vec::new());
        self.end_gesture();
        if back && (was_refused || matches!(draft, Some((_, Draft::Pending { .. })))) {
            return;
        }
        let current = self.document.get_untracked();
        if let Some(document) = self.editing.undo.try_update(|undo| undo.go(back, current)).flatten() {
            self.show(document);
        }
    }
}

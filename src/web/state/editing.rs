//! Changing the open document: undo steps, gestures, and text that is being typed.

use std::rc::Rc;

use leptos::prelude::*;

use super::{App, reveal};
use crate::design::{Design, Document, Edit, Undo};

/// What a key or a move of the pointer does. It is done again if the document changes beneath it.
type Step = Rc<dyn Fn()>;

/// What a control makes its gestures with. It holds the latest step, which so ends with the control.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Hand(StoredValue<Option<Step>, LocalStorage>);

/// Typing in one field, or one drag. Its changes make one undo step.
struct Gesture {
    hand: Hand,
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

    fn take_gesture(self) -> Option<Gesture> {
        let gesture = self.gesture.try_update(Option::take).flatten()?;
        gesture.hand.0.try_set_value(None);
        Some(gesture)
    }

    /// The entry and the latest step of the gesture, while its control is there.
    fn under_way(self) -> Option<(Document, Step)> {
        self.gesture.with_untracked(|gesture| {
            let Gesture { hand, entry } = gesture.as_ref()?;
            Some((entry.clone(), hand.0.try_get_value().flatten()?))
        })
    }

    pub(super) fn reset(self) {
        self.undo.set(Undo::default());
        self.take_gesture();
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
            self.record_edit(self.document.get_untracked());
        }
        self.show(document);
    }

    fn record_edit(self, before: Document) {
        self.editing.undo.write().record(before);
        self.errands.note_edit();
    }

    fn show(self, document: Document) {
        self.editing.is_refusal_last.set_value(false);
        self.notice.maybe_update(|notice| {
            notice.take_if(|notice| notice.kind != super::NoticeKind::Lasting).is_some()
        });
        self.saving.soon(&document);
        self.document.set(document);
    }

    /// The document without the gesture that is under way. The worker makes its changes to this.
    pub fn basis(self) -> Document {
        self.editing.under_way().map_or_else(|| self.document.get_untracked(), |(entry, _)| entry)
    }

    /// Takes what the worker made of `sent`, unless that is no longer the basis. Typing or a drag goes on over it.
    pub fn take_changed(self, sent: &Document, changed: Document) -> bool {
        if self.basis() != *sent {
            return false;
        }
        if changed != *sent {
            self.replace_basis(changed.sharing_with(sent));
        }
        true
    }

    /// One undo step, which comes before the gesture's.
    pub fn replace_basis(self, changed: Document) {
        let Some((entry, step)) = self.editing.under_way() else {
            self.end_gesture();
            self.editing.undo.write().record(self.document.get_untracked());
            return self.show(changed);
        };
        self.editing.undo.write().record(entry);
        self.editing.gesture.write().iter_mut().for_each(|gesture| gesture.entry = changed.clone());
        self.show(changed);
        step();
    }

    /// Makes the changes of `work` from how things were before the gesture, so that half-typed values leave no trace.
    pub fn in_gesture(self, hand: Hand, work: impl Fn() + 'static) {
        self.take_step(hand, Rc::new(move || self.afresh(&work)));
    }

    /// Begins a gesture, or goes on with it. The step is dropped at the next one, and when the gesture ends.
    pub fn take_step(self, hand: Hand, step: Step) {
        let is_own = |gesture: &Gesture| gesture.hand == hand;
        if !self.editing.gesture.with_untracked(|gesture| gesture.as_ref().is_some_and(is_own)) {
            self.end_gesture();
            self.editing.gesture.set(Some(Gesture { hand, entry: self.document.get_untracked() }));
        }
        hand.0.set_value(Some(step.clone()));
        step();
    }

    /// Goes back to the gesture's entry, and makes the changes of `work` a part of the gesture.
    pub fn afresh(self, work: impl FnOnce()) {
        self.editing.is_within_gesture.set_value(true);
        self.replace(self.basis());
        untrack(work);
        self.editing.is_within_gesture.set_value(false);
    }

    /// Ends the gesture, and takes back what it has done.
    pub fn cancel_gesture(self) {
        self.afresh(|| ());
        self.end_gesture();
    }

    pub fn end_gesture(self) {
        let Some(gesture) = self.editing.take_gesture() else { return };
        if self.document.with_untracked(|current| *current != gesture.entry) {
            self.record_edit(gesture.entry);
        }
    }

    pub fn can_travel(self, back: bool) -> bool {
        let has_changed = |gesture: &Gesture| self.document.with(|current| *current != gesture.entry);
        if self.editing.gesture.with(|gesture| gesture.as_ref().is_some_and(has_changed)) {
            return back;
        }
        self.editing.undo.with(|undo| undo.can_go(back)) || (back && self.errands.is_changing())
    }

    /// Undo or redo. Text that the design has not taken is the first thing to be undone.
    pub fn travel(self, back: bool) {
        let draft = self.editing.draft.try_update(Option::take).flatten();
        let was_refused = self.editing.is_refusal_last.get_value()
            && self.editing.refusals.with_untracked(|all| !all.is_empty());
        self.editing.refusals.set(Vec::new());
        if back && (was_refused || matches!(draft, Some((_, Draft::Pending { .. })))) {
            return self.cancel_gesture();
        }
        self.end_gesture();
        if back && self.errands.take_back_change() {
            return;
        }
        let current = self.document.get_untracked();
        if let Some(document) = self.editing.undo.try_update(|undo| undo.go(back, current)).flatten() {
            self.show(document);
        }
    }
}

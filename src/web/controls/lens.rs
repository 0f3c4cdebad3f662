//! How a control reaches into the design.
//!
//! A [`Part`] is a piece of the design that can be read, such as one rule. A [`Lens`] is one that can be set too.
//! A lens on a field of the policy sets it by an edit, and has no other way to.

use std::ops::Deref;
use std::sync::Arc;

use leptos::prelude::*;

use crate::design::{Design, Edit, Policy};
use crate::finding::{Ids, Key, Place, TOP};
use crate::web::memo::Memo;
use crate::web::state::App;
use crate::{alibaba, azure};

pub trait Data: Clone + PartialEq + Send + Sync + 'static {}
impl<T: Clone + PartialEq + Send + Sync + 'static> Data for T {}

type Pick<Whole, T> = Box<dyn Fn(&Whole) -> Option<T> + Send + Sync>;
type Put<Whole, T> = Box<dyn Fn(&mut Whole, T) + Send + Sync>;
type Write<T> = Arc<dyn Fn(T) -> Result<(), String> + Send + Sync>;

pub struct Part<T: Data> {
    pub app: App,
    /// Of the item or part of the policy that it is, or that it lies in.
    pub ids: Ids,
    value: Memo<T>,
}

pub struct Lens<T: Data> {
    part: Part<T>,
    /// The field of the policy that findings know it by, if it is one.
    place: StoredValue<Option<Place>>,
    write: StoredValue<Write<T>>,
}

impl<T: Data> Clone for Part<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Data> Clone for Lens<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Data> Copy for Part<T> {}
impl<T: Data> Copy for Lens<T> {}

impl<T: Data> Deref for Lens<T> {
    type Target = Part<T>;

    fn deref(&self) -> &Part<T> {
        &self.part
    }
}

/// A cloud's value for one field.
pub trait FieldValue {
    fn key(&self) -> Key;
    fn set_at(self, ids: Ids) -> Edit;
}

impl FieldValue for azure::Value {
    fn key(&self) -> Key {
        self.fields()[0].into()
    }

    fn set_at(self, ids: Ids) -> Edit {
        azure::Edit::Set(ids, self).into()
    }
}

impl FieldValue for alibaba::Value {
    fn key(&self) -> Key {
        self.fields()[0].into()
    }

    fn set_at(self, ids: Ids) -> Edit {
        alibaba::Edit::Set(ids, self).into()
    }
}

impl Part<Policy> {
    pub fn policy() -> Self {
        let app = App::get();
        Self { app, ids: TOP, value: Memo::new(move |_| app.read(|design| design.policy().clone())) }
    }
}

impl<T: Data> Part<T> {
    pub fn get(self) -> T {
        self.value.get()
    }

    pub fn with<R>(self, read: impl FnOnce(&T) -> R) -> R {
        self.value.with(read)
    }

    pub fn memo<U: Data>(self, read: impl Fn(&T) -> U + Send + Sync + 'static) -> Memo<U> {
        let read: Box<dyn Fn() -> U + Send + Sync> = Box::new(move || self.with(&read));
        Memo::new(move |_| read())
    }

    /// Something inside that may be absent. If it goes away, it keeps its last value until its view is gone too.
    pub fn part<U: Data>(
        self,
        ids: Ids,
        get: impl Fn(&T) -> Option<U> + Send + Sync + 'static,
    ) -> Option<Part<U>> {
        let first = self.value.with_untracked(&get)?;
        Some(Part { ids, ..self.inner(first, Box::new(get)) })
    }

    /// The lens on a field of the policy. `value` is the variant of the cloud's `Value` that sets it.
    pub fn field<U: Data, V: FieldValue>(
        self,
        get: impl Fn(&T) -> U + Send + Sync + 'static,
        value: impl Fn(U) -> V + Send + Sync + 'static,
    ) -> Lens<U> {
        let first = self.value.with_untracked(&get);
        let place = Place::new(self.ids, value(first.clone()).key());
        let part = self.inner(first, Box::new(move |whole| Some(get(whole))));
        Lens::new(
            part,
            Some(place),
            Arc::new(move |new| self.app.try_apply(vec![value(new).set_at(self.ids)])),
        )
    }

    /// Takes a box so that it is compiled once for each pair of types, and not once for each field.
    fn inner<U: Data>(self, first: U, get: Pick<T, U>) -> Part<U> {
        let value = Memo::new(move |last: Option<&U>| {
            self.with(&get).unwrap_or_else(|| last.unwrap_or(&first).clone())
        });
        Part { app: self.app, ids: self.ids, value }
    }
}

impl Lens<Design> {
    /// For all that is not the policy.
    pub fn design() -> Self {
        let app = App::get();
        let part = Part { app, ids: TOP, value: Memo::new(move |_| app.read(Design::clone)) };
        let write = move |new| {
            app.edit(|design| *design = new);
            Ok(())
        };
        Self::new(part, None, Arc::new(write))
    }
}

impl<T: Data> Lens<T> {
    fn new(part: Part<T>, place: Option<Place>, write: Write<T>) -> Self {
        Self { part, place: StoredValue::new(place), write: StoredValue::new(write) }
    }

    /// For a form whose values reach the design only when it is submitted.
    pub fn local(first: T) -> Self {
        let held = RwSignal::new(first);
        let part = Part { app: App::get(), ids: TOP, value: Memo::new(move |_| held.get()) };
        let write = move |new| {
            held.set(new);
            Ok(())
        };
        Self::new(part, None, Arc::new(write))
    }

    pub fn place(self) -> Option<Place> {
        self.place.get_value()
    }

    /// For a control that findings should not mark, since another one shows the same field.
    pub fn unplaced(self) -> Self {
        Self { place: StoredValue::new(None), ..self }
    }

    pub fn try_set(self, value: T) -> Result<(), String> {
        self.write.get_value()(value)
    }

    pub fn set(self, value: T) {
        if let Err(cause) = self.try_set(value) {
            self.app.complain(cause);
        }
    }

    pub fn update(self, change: impl FnOnce(&mut T)) {
        let mut value = self.value.get_untracked();
        change(&mut value);
        self.set(value);
    }

    /// A lens on something within this one's value. Setting it sets the whole.
    pub fn map<U: Data>(
        self,
        get: impl Fn(&T) -> U + Send + Sync + 'static,
        set: impl Fn(&mut T, U) + Send + Sync + 'static,
    ) -> Lens<U> {
        let first = self.value.with_untracked(&get);
        self.within(first, Box::new(move |whole| Some(get(whole))), Box::new(set))
    }

    fn within<U: Data>(self, first: U, get: Pick<T, U>, set: Put<T, U>) -> Lens<U> {
        let write = move |new| {
            let mut whole = self.value.get_untracked();
            set(&mut whole, new);
            self.try_set(whole)
        };
        Lens::new(self.inner(first, get), self.place(), Arc::new(write))
    }
}

impl<T: Data> Lens<Vec<T>> {
    pub fn index(self, index: usize) -> Option<Lens<T>> {
        let first = self.value.with_untracked(|list| list.get(index).cloned())?;
        let set = move |list: &mut Vec<T>, new| {
            if let Some(entry) = list.get_mut(index) {
                *entry = new;
            }
        };
        Some(self.within(first, Box::new(move |list| list.get(index).cloned()), Box::new(set)))
    }

    pub fn remove(self, index: usize) {
        self.update(|list| {
            if index < list.len() {
                list.remove(index);
            }
        });
    }
}

/// The lens on a field of the struct that a lens holds: `field!(load.peak)`.
macro_rules! field {
    ($lens:ident . $name:ident) => {
        $lens.map(|whole| Clone::clone(&whole.$name), |whole, value| whole.$name = value)
    };
}
pub(in crate::web) use field;

/// The lens on a field of a part of the policy: `editable!(rule.threshold, Value::Threshold)`.
macro_rules! editable {
    ($part:ident $(. $name:ident)+, $value:expr) => {
        $part.field(|whole| Clone::clone(&whole$(.$name)+), $value)
    };
}
pub(in crate::web) use editable;

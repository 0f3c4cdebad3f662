//! A part of the design that a control can show and change.

use std::sync::Arc;

use leptos::prelude::*;

use super::state::App;
use crate::design::Design;
use crate::finding::{Id, Place};
use crate::web::memo::Memo;

pub trait Value: Clone + PartialEq + Send + Sync + 'static {}
impl<T: Clone + PartialEq + Send + Sync + 'static> Value for T {}

/// Applies a change to a part within a whole.
type Reach<Whole, Part> = Arc<dyn Fn(&mut Whole, &mut dyn FnMut(&mut Part)) + Send + Sync>;
type Pick<Whole, Part> = Box<dyn Fn(&Whole) -> Option<Part> + Send + Sync>;

pub struct Lens<T: Value> {
    pub app: App,
    value: Memo<T>,
    reach: StoredValue<Reach<Design, T>>,
    /// The item, part and field that findings know it by.
    at: (Id, Id, &'static str),
}

impl<T: Value> Clone for Lens<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Value> Copy for Lens<T> {}

/// The lens on a field of a struct, under the field's own name.
macro_rules! field {
    ($lens:ident . $name:ident) => {
        $lens.map(|it| Clone::clone(&it.$name), |it, value| it.$name = value).named(stringify!($name))
    };
}
pub(super) use field;

impl Lens<Design> {
    pub fn design() -> Self {
        let app = App::get();
        let reach: Reach<Design, Design> = Arc::new(|design, change| change(design));
        Self {
            app,
            value: Memo::new(move |_| app.read(Design::clone)),
            reach: StoredValue::new(reach),
            at: (0, 0, ""),
        }
    }
}

impl<T: Value> Lens<T> {
    pub fn get(self) -> T {
        self.value.get()
    }

    pub fn with<R>(self, read: impl FnOnce(&T) -> R) -> R {
        self.value.with(read)
    }

    pub fn memo<U: Value>(self, read: impl Fn(&T) -> U + Send + Sync + 'static) -> Memo<U> {
        let read: Box<dyn Fn() -> U + Send + Sync> = Box::new(move || self.with(&read));
        Memo::new(move |_| read())
    }

    pub fn ids(self) -> (Id, Id) {
        (self.at.0, self.at.1)
    }

    pub fn place(self) -> Place {
        Place::new(self.at.0, self.at.1, self.at.2)
    }

    pub fn named(self, field: &'static str) -> Self {
        Self { at: (self.at.0, self.at.1, field), ..self }
    }

    pub fn at(self, item: Id, part: Id) -> Self {
        Self { at: (item, part, ""), ..self }
    }

    pub fn set(self, value: T) {
        self.update_in(None, &mut |it| *it = value.clone());
    }

    pub fn update(self, mut change: impl FnMut(&mut T)) {
        self.update_in(None, &mut change);
    }

    pub fn update_in(self, gesture: Option<usize>, change: &mut dyn FnMut(&mut T)) {
        self.app.edit_in(gesture, &mut |design| {
            self.reach.get_value()(design, change);
            design.policy.resolve(&self.place());
        });
    }

    pub fn map<U: Value>(
        self,
        get: impl Fn(&T) -> U + Send + Sync + Clone + 'static,
        set: impl Fn(&mut T, U) + Send + Sync + 'static,
    ) -> Lens<U> {
        let (first, read) = (self.value.with_untracked(&get), get.clone());
        let reach = move |whole: &mut T, change: &mut dyn FnMut(&mut U)| {
            let mut part = read(whole);
            change(&mut part);
            set(whole, part);
        };
        self.inner(first, Box::new(move |whole| Some(get(whole))), Arc::new(reach))
    }

    /// A part that may be absent. If it goes away, the lens keeps its last value until its view is gone too.
    pub fn part<U: Value>(
        self,
        get: impl Fn(&T) -> Option<U> + Send + Sync + 'static,
        reach: impl Fn(&mut T, &mut dyn FnMut(&mut U)) + Send + Sync + 'static,
    ) -> Option<Lens<U>> {
        Some(self.inner(self.value.with_untracked(&get)?, Box::new(get), Arc::new(reach)))
    }

    /// Takes boxes so that it is compiled once for each pair of types, and not once for each field.
    fn inner<U: Value>(self, first: U, get: Pick<T, U>, reach: Reach<T, U>) -> Lens<U> {
        let value = Memo::new(move |last: Option<&U>| {
            self.with(&get).unwrap_or_else(|| last.unwrap_or(&first).clone())
        });
        let outer = self.reach.get_value();
        let reach: Reach<Design, U> =
            Arc::new(move |design, change| outer(design, &mut |whole| reach(whole, change)));
        Lens { app: self.app, value, reach: StoredValue::new(reach), at: self.at }
    }
}

impl<T: Value> Lens<Vec<T>> {
    pub fn index(self, index: usize) -> Option<Lens<T>> {
        self.part(
            move |list| list.get(index).cloned(),
            move |list, change| list.get_mut(index).into_iter().for_each(change),
        )
    }

    pub fn remove(self, index: usize) {
        self.update(|list| drop(list.drain(index.min(list.len())..(index + 1).min(list.len()))));
    }
}

/// The lens on one variant of an enum that holds a single value.
macro_rules! variant {
    ($lens:expr, $variant:path) => {
        $lens.part(
            |it| if let $variant(inner) = it { Some(Clone::clone(inner)) } else { None },
            |it, change| {
                if let $variant(inner) = it {
                    change(inner);
                }
            },
        )
    };
}
pub(super) use variant;

//! The memo that the whole page uses, in place of Leptos's own.
//!
//! In Leptos 0.8 a view that reads memos `a` and then `b` misses a change of `b` if `a` is derived from `b` and
//! comes out the same: checking `a` refreshes `b` without telling the view. Here views listen to a relay behind
//! each memo, which only they can refresh. Values are held untyped, so the machinery is compiled once.

#![expect(clippy::disallowed_types, reason = "this is the replacement")]

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::Arc;

use leptos::prelude::{self as reactive, Get, GetUntracked, Signal, Track};

type Cached = Arc<dyn Any + Send + Sync>;

/// From the last value, if there is one, to the next.
type Work<T> = Box<dyn Fn(Option<&T>) -> T + Send + Sync>;

thread_local! {
    /// How many memos are being worked out. At 0, the reader is a view or an effect.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

#[derive(Clone, Copy)]
struct Untyped {
    value: reactive::Memo<Cached>,
    relay: reactive::Memo<()>,
}

impl Untyped {
    /// `work` returns the last value itself to say that nothing changed.
    fn new(work: Work<Cached>) -> Self {
        let counted = move |last: Option<&Cached>| {
            DEPTH.set(DEPTH.get() + 1);
            let value = work(last);
            DEPTH.set(DEPTH.get() - 1);
            value
        };
        let value = reactive::Memo::new_with_compare(counted, |old, new| {
            !old.zip(new).is_some_and(|(old, new)| Arc::ptr_eq(old, new))
        });
        Self { value, relay: reactive::Memo::new_with_compare(move |_| drop(value.get()), |_, _| true) }
    }

    fn get(self) -> Cached {
        if DEPTH.get() == 0 {
            self.relay.get_untracked();
            self.relay.track();
            self.value.get_untracked()
        } else {
            self.value.get()
        }
    }
}

pub struct Memo<T>(Untyped, PhantomData<fn() -> T>);

impl<T> Clone for Memo<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Memo<T> {}

fn typed<T: 'static>(held: &Cached) -> &T {
    held.downcast_ref().expect("a memo holds only its own type")
}

impl<T: Send + Sync + 'static> Memo<T> {
    pub fn new(work: impl Fn(Option<&T>) -> T + Send + Sync + 'static) -> Self
    where
        T: PartialEq,
    {
        Self::comparing(Box::new(work), T::eq)
    }

    fn comparing(work: Work<T>, same: fn(&T, &T) -> bool) -> Self {
        let keep_if_same = move |last: Option<&Cached>| {
            let value = work(last.map(typed));
            last.filter(|last| same(typed(last), &value)).cloned().unwrap_or_else(|| Arc::new(value))
        };
        Self(Untyped::new(Box::new(keep_if_same)), PhantomData)
    }

    pub fn with<R>(self, read: impl FnOnce(&T) -> R) -> R {
        read(typed(&self.0.get()))
    }

    pub fn with_untracked<R>(self, read: impl FnOnce(&T) -> R) -> R {
        read(typed(&self.0.value.get_untracked()))
    }

    pub fn track(self) {
        self.0.get();
    }
}

impl<T: Clone + Send + Sync + 'static> Memo<T> {
    pub fn get(self) -> T {
        self.with(T::clone)
    }

    pub fn get_untracked(self) -> T {
        self.with_untracked(T::clone)
    }

    /// `None` once its view is gone.
    pub fn try_get(self) -> Option<T> {
        self.0.value.try_get_untracked().map(|_| self.get())
    }

    /// `None` once its view is gone.
    pub fn try_get_untracked(self) -> Option<T> {
        self.0.value.try_get_untracked().map(|held| typed::<T>(&held).clone())
    }
}

impl<T: Clone + Send + Sync + 'static> From<Memo<T>> for Signal<T> {
    fn from(memo: Memo<T>) -> Self {
        Self::derive(move || memo.get())
    }
}

/// A memo of something too large to compare. It counts as changed whenever it is worked out again.
pub fn derived<T: Send + Sync + 'static>(work: impl Fn(Option<&T>) -> T + Send + Sync + 'static) -> Memo<T> {
    Memo::comparing(Box::new(work), |_, _| false)
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use any_spawner::Executor;
    use leptos::prelude::{Effect, Owner, RwSignal, Set};

    use super::*;

    type Read = Box<dyn Fn() -> i32>;

    /// What an effect sees of a number that goes from 1 to 2, when it reads the number's sign first.
    fn seen(memos: impl FnOnce(RwSignal<i32>) -> (Read, Read)) -> Vec<i32> {
        Executor::init_futures_executor().ok();
        let (owner, seen) = (Owner::new(), Arc::new(Mutex::new(Vec::new())));
        owner.with(|| {
            let (source, log) = (RwSignal::new(1), seen.clone());
            let (sign, number) = memos(source);
            Effect::new(move || log.lock().unwrap().push(sign() * number()));
            Executor::poll_local();
            source.set(2);
            Executor::poll_local();
        });
        seen.lock().unwrap().clone()
    }

    /// When this fails, Leptos has changed, and this file can go.
    #[test]
    fn with_plain_memos_an_effect_misses_the_change() {
        let plain = seen(|source| {
            let number = reactive::Memo::new(move |_| source.get());
            let sign = reactive::Memo::new(move |_| number.get().signum());
            (Box::new(move || sign.get()), Box::new(move || number.get()))
        });
        assert_eq!(plain, [1]);
    }

    #[test]
    fn with_these_memos_it_sees_the_change() {
        let relayed = seen(|source| {
            let number = Memo::new(move |_| source.get());
            let sign = Memo::new(move |_| number.get().signum());
            (Box::new(move || sign.get()), Box::new(move || number.get()))
        });
        assert_eq!(relayed, [1, 2]);
    }
}

//! What the user has set in a view, such as a zoom or a filter. It outlasts the view, and ends with the document.

use std::any::Any;
use std::collections::HashMap;

use leptos::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Remembered(StoredValue<HashMap<String, Box<dyn Any + Send + Sync>>>);

impl Remembered {
    /// The same value for the same `name`, for as long as the document is open.
    pub fn signal<T: Send + Sync + 'static>(self, name: &str, first: T) -> RwSignal<T> {
        let known = self.0.with_value(|all| all.get(name)?.downcast_ref::<ArcRwSignal<T>>().cloned());
        let signal = known.unwrap_or_else(|| ArcRwSignal::new(first));
        self.0.update_value(|all| drop(all.insert(name.to_owned(), Box::new(signal.clone()))));
        signal.into()
    }

    pub(super) fn forget(self) {
        self.0.update_value(HashMap::clear);
    }
}

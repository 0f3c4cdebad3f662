//! Long lists of cards, of which only those in view are drawn.

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::finding::{Id, Ids};
use crate::web::controls::{each, list, when};
use crate::web::host;
use crate::web::memo::Memo;
use crate::web::state::App;

/// A policy with no more items is drawn whole, so that the browser can search its text.
const DRAWN_WHOLE: usize = 40;

type Draw = Arc<dyn Fn(Id) -> Option<AnyView> + Send + Sync>;

/// `within` is the item that the cards are parts of, if they are not items themselves.
pub fn cards(
    ids: Memo<Vec<Id>>,
    within: Option<Id>,
    draw: impl Fn(Id) -> Option<AnyView> + Send + Sync + 'static,
) -> AnyView {
    long_list(ids, Arc::new(draw), move |id| Some(within.map_or((id, 0), |item| (item, id))))
}

/// For a list with a line for each item or part, outside the editor.
pub fn lines(ids: Memo<Vec<Id>>, draw: impl Fn(Id) -> Option<AnyView> + Send + Sync + 'static) -> AnyView {
    long_list(ids, Arc::new(draw), |_| None)
}

fn long_list(
    ids: Memo<Vec<Id>>,
    draw: Draw,
    place: impl Fn(Id) -> Option<Ids> + Send + Sync + 'static,
) -> AnyView {
    let app = App::get();
    each(ids, move |id| {
        if app.results.items.get_untracked() <= DRAWN_WHOLE {
            draw(id)
        } else {
            Some(in_view_only(place(id), id, draw.clone()))
        }
    })
}

fn in_view_only(place: Option<Ids>, id: Id, draw: Draw) -> AnyView {
    let frame = NodeRef::<Div>::new();
    let is_drawn = RwSignal::new(false);
    // Its height when it was last drawn, so that the cards below it stay where they are.
    let height = RwSignal::new(if matches!(place, Some((_, 0))) { 260 } else { 64 });
    Effect::new(move || {
        let Some(element) = frame.get() else { return };
        let changed = move |is_in_view: bool| {
            let Some(element) = frame.try_get_untracked().flatten() else { return };
            if is_in_view || element.contains(document().active_element().as_deref()) {
                return is_drawn.set(true);
            }
            if is_drawn.get_untracked() {
                height.set(element.offset_height());
            }
            is_drawn.set(false);
        };
        host::watch_view(&element, Closure::<dyn Fn(bool)>::new(changed).into_js_value());
    });
    let is_drawn_now = Memo::new(move |_| is_drawn.get());
    let is_unseen = move || !is_drawn_now.get();
    // While it is empty it stands in for its fields, both for Tab and for a finding that leads here.
    view! {
        <div node_ref=frame class="lazy" class:unseen=is_unseen tabindex=move || if is_unseen() { 0 } else { -1 }
            data-place=move || place.filter(|_| is_unseen()).map(|(item, part)| format!("{item}.{part}.")) on:focus=move |_| is_drawn.set(true)
            style:height=move || if is_unseen() { format!("{}px", height.get()) } else { "auto".to_owned() }>
            {when(is_drawn_now, move |is_drawn| list(is_drawn.then(|| draw(id)).flatten()))}
        </div>
    }
    .into_any()
}

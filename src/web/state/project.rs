//! The files that the open design came from, and the other designs that came from them.

use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::saving::Saving;
use crate::design::Document;
use crate::source::files::folder_of;
use crate::web::memo::Memo;
use crate::web::{host, storage};
use crate::worker::jobs::Held;
use crate::worker::{decode, encode};

/// Of a larger project, a reload keeps only the folders that the open design reads.
const MOST_KEPT_BYTES: usize = 4 * 1024 * 1024;

#[derive(Clone, PartialEq)]
pub struct Sibling {
    pub id: String,
    pub document: Document,
}

#[derive(Clone, Copy)]
pub struct Workspace {
    /// Those of every project that was opened in this tab.
    all: RwSignal<Vec<Arc<Held>>>,
    pub held: Memo<Option<Arc<Held>>>,
    /// The latest design of each other environment and setting. `None` while they are being fetched.
    pub siblings: RwSignal<Option<Vec<Sibling>>>,
}

impl Workspace {
    pub fn new(document: RwSignal<Document>, generation: RwSignal<usize>, saving: Saving) -> Self {
        let all = RwSignal::new(Vec::from_iter(
            host::held_files().and_then(|bytes| decode::<Arc<Held>>(&bytes).ok()),
        ));
        let origin = Memo::new(move |_| {
            document.with(|document| {
                document.origin.as_ref().map(|origin| (origin.project.clone(), origin.key()))
            })
        });
        let held = Memo::new(move |_| {
            let (project, _) = origin.get()?;
            all.with(|all| all.iter().find(|held| held.project == project).cloned())
        });
        Effect::new(move || {
            let Some(held) = held.get() else { return };
            host::hold_files(&encode(&document.with_untracked(|document| for_reload(&held, document))));
        });
        let siblings = RwSignal::new(None);
        Effect::new(move || {
            let (asked, own) = (generation.get(), origin.get());
            siblings.set(own.is_none().then(Vec::new));
            let Some((project, key)) = own else { return };
            spawn_local(async move {
                let found = siblings_of(&project, key, saving).await;
                if generation.get_untracked() == asked {
                    siblings.set(Some(found));
                }
            });
        });
        Self { all, held, siblings }
    }

    pub fn hold(self, held: Arc<Held>) {
        self.all.update(|all| {
            all.retain(|other| other.project != held.project);
            all.push(held);
        });
    }

    pub fn sibling(self, project: &str, key: &str) -> Option<Sibling> {
        let is_it = |sibling: &&Sibling| {
            sibling
                .document
                .origin
                .as_ref()
                .is_some_and(|origin| origin.project == project && origin.key() == key)
        };
        self.siblings.with_untracked(|all| all.iter().flatten().find(is_it).cloned())
    }

    /// Those whose edits go into the project's patch.
    pub fn edited_siblings(self) -> Option<Vec<Document>> {
        let is_edited = |document: &&Document| {
            let origin = document.origin.as_ref();
            origin.is_some_and(|origin| {
                origin.policy.as_ref() != Some(document.design.policy())
                    || !origin.environment.typed.is_empty()
            })
        };
        self.siblings.with(|all| {
            Some(
                all.as_ref()?
                    .iter()
                    .map(|sibling| &sibling.document)
                    .filter(is_edited)
                    .map(Document::without_load)
                    .collect(),
            )
        })
    }
}

fn for_reload(held: &Held, document: &Document) -> Held {
    let mut kept = held.clone();
    if held.files.values().map(|file| file.text.len()).sum::<usize>() > MOST_KEPT_BYTES {
        let paths = document.origin.iter().flat_map(|origin| &origin.paths);
        let folders: Vec<&str> = paths.map(|path| folder_of(path)).collect();
        // Values files stay too, since they tell which environments an edit would reach.
        let is_values = |path: &str| {
            path.contains(".tfvars")
                || path.to_lowercase().contains("param")
                || path.ends_with("modules.json")
        };
        kept.files.retain(|path, _| folders.contains(&folder_of(path)) || is_values(path));
    }
    kept
}

async fn siblings_of(project: &str, own_key: String, saving: Saving) -> Vec<Sibling> {
    let unsaved = saving.unsaved.get_untracked().into_iter().rev();
    let mut all: Vec<Sibling> =
        unsaved.map(|unsaved| Sibling { id: unsaved.id, document: unsaved.document }).collect();
    let entries = storage::entries().await.unwrap_or_default();
    for entry in
        entries.iter().filter(|entry| !entry.deleted && !project.is_empty() && entry.project == project)
    {
        all.extend(
            storage::document_of(&entry.id, false)
                .await
                .map(|document| Sibling { id: entry.id.clone(), document }),
        );
    }
    let mut keys = vec![own_key];
    all.retain(|sibling| {
        let key = sibling
            .document
            .origin
            .as_ref()
            .filter(|origin| origin.project == project)
            .map(|origin| origin.key());
        key.filter(|key| !keys.contains(key)).map(|key| keys.push(key)).is_some()
    });
    all
}

//! The reasons behind the events of a run, whichever the cloud.

use serde::{Deserialize, Serialize};

use crate::{alibaba, azure};

#[derive(Serialize, Deserialize)]
pub enum Journal {
    Azure(Vec<azure::scaler::Reason>),
    Alibaba(alibaba::scaler::Journal),
}

impl Journal {
    /// Hands its long lists over in parts of about `size` entries, and returns the rest.
    pub fn in_pieces(self, size: usize, send: &mut dyn FnMut(Self)) -> Self {
        match self {
            Self::Azure(reasons) => {
                reasons.chunks(size).for_each(|part| send(Self::Azure(part.to_vec())));
                Self::Azure(Vec::new())
            }
            Self::Alibaba(journal) => {
                Self::Alibaba(journal.in_pieces(size, &mut |part| send(Self::Alibaba(part))))
            }
        }
    }

    /// Takes back what [`Self::in_pieces`] handed over, in the same order.
    pub fn append(&mut self, piece: Self) {
        match (self, piece) {
            (Self::Azure(reasons), Self::Azure(more)) => reasons.extend(more),
            (Self::Alibaba(journal), Self::Alibaba(more)) => {
                journal.reasons.extend(more.reasons);
                journal.states.extend(more.states);
            }
            (Self::Azure(_), Self::Alibaba(_)) | (Self::Alibaba(_), Self::Azure(_)) => {}
        }
    }
}

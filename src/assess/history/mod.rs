//! Holds the model against what production really did.
//!
//! `read` makes a history of logs or of a capacity column. `agreement` compares it with the model, and `fit`
//! searches the assumptions under which they agree best.

mod agreement;
mod fit;
#[cfg(feature = "metric-files")]
pub mod read;

pub use agreement::{Kind, Miss};
pub use fit::{Agreement, Calibration, agreement, calibrate};

#[cfg(all(test, feature = "metric-files"))]
mod tests;

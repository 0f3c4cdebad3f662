//! Errors, remarks and caveats, as types that carry their facts. They become words only where they are shown.

mod effect;
mod expected;
mod fault;
mod foreign;
mod gap;
mod remark;

pub use effect::{Effect, Irreplaceable, Undeployable};
pub use expected::{Expected, Flaw};
pub use fault::{Fault, Position, SyntaxError, Trouble};
pub use foreign::Foreign;
pub use gap::{Gap, Guess};
pub use remark::Remark;

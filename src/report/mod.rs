//! A design and its run, written out for people and for other programs.

mod assessment;
mod csv;
pub mod difference;
mod estate;
pub mod inspection;
pub mod located;
pub mod markup;
pub mod review;
mod sarif;
mod totals;

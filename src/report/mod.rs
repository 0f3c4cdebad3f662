//! A design and its run, written out for people and for other programs.

mod csv;
mod markdown;

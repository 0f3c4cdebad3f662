//! Feeds the parser that `PARSER` names. `scripts/fuzz` builds and runs it.
#![no_main]

static PARSER: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| std::env::var("PARSER").unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| scalewright::fuzz(&PARSER, bytes));

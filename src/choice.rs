//! Closed sets of options, each with the name that a cloud writes and the words that a person reads.

pub trait Choice: Copy + PartialEq + Send + Sync + 'static {
    const ALL: &'static [Self];

    /// The spelling in files and on the command line. Stored designs depend on it.
    fn wire(self) -> &'static str;
    fn words(self) -> &'static str;

    fn parse(text: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|option| option.wire().eq_ignore_ascii_case(text.trim()));
        found.copied().ok_or_else(|| {
            format!("one of {}", crate::words::either(Self::ALL.iter().map(|option| option.wire())))
        })
    }
}

/// Declares a [`Choice`]. The first option is the default.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($option:ident = $wire:literal => $words:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $(#[serde(rename = $wire)] $option),+
        }

        impl $crate::choice::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$option),+];

            fn wire(self) -> &'static str {
                match self { $(Self::$option => $wire),+ }
            }

            fn words(self) -> &'static str {
                match self { $(Self::$option => $words),+ }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::choice::Choice>::ALL[0]
            }
        }
    };
}
pub(crate) use choice;

/// Defines an enum whose variants are fixed strings on the wire. `$unknown` is the kind of error
/// that any other string gives.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        pub enum $name:ident, or $unknown:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $text)] $variant,)+
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            const NAMES: &[&str] = &[$($text),+];

            /// The spelling on the wire.
            pub fn as_str(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// The variant with that spelling, if it is valid.
            pub fn parse(text: &str) -> Option<Self> {
                Some(Self::ALL[Self::NAMES.iter().position(|name| *name == text)?])
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Self::parse(text).ok_or_else(|| $crate::Error::unknown($crate::ErrorKind::$unknown, text))
            }
        }

        impl $crate::json::FromJson for $name {
            fn from_json(value: serde_json::Value) -> Result<Self, $crate::Error> {
                String::from_json(value)?.parse()
            }
        }
    };
}

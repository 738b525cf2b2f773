//! Single values of the configuration, checked as they are read.

use std::fmt;
use std::marker::PhantomData;
use std::net::IpAddr;

use ipnet::IpNet;
use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};
use url::Url;

/// A value from the environment; the file holds only the variable's name.
/// It has no `Debug` or `Display`, so it cannot slip into a log.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Secret {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_name = |byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_');
        if !name.bytes().all(is_name) {
            return Err("expected the name of an environment variable, in capitals".into());
        }
        match std::env::var(&name).unwrap_or_default().trim() {
            "" => Err(format!("the environment variable {name} is not set")),
            value => Ok(Self(value.to_owned())),
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct HttpUrl(pub Url);

impl HttpUrl {
    /// The URL with no slash at its end, for paths to be added to.
    pub fn base(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }
}

impl TryFrom<String> for HttpUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = Url::parse(&text).ok();
        url.filter(|url| matches!(url.scheme(), "http" | "https"))
            .map(Self)
            .ok_or("expected a URL that starts with http:// or https://")
    }
}

/// One address, or a range such as `10.0.0.0/8`.
pub struct Network(pub IpNet);

impl TryFrom<String> for Network {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let single = text.parse::<IpAddr>().map(IpNet::from);
        single
            .or_else(|_| text.parse())
            .map(Self)
            .map_err(|_| format!("`{text}` is not an IP address or a range such as 10.0.0.0/8"))
    }
}

pub fn deserialize_entries<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: TryFrom<String, Error = String>,
{
    let entries = Vec::<Entry<T>>::deserialize(deserializer)?;
    Ok(entries.into_iter().map(|entry| entry.0).collect())
}

/// An entry of a list. With `#[serde(try_from)]`, its error would be reported at the list's first
/// line.
struct Entry<T>(T);

impl<'de, T: TryFrom<String, Error = String>> Deserialize<'de> for Entry<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text<T>(PhantomData<T>);

        impl<T: TryFrom<String, Error = String>> Visitor<'_> for Text<T> {
            type Value = T;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
                text.to_owned().try_into().map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Text(PhantomData)).map(Self)
    }
}

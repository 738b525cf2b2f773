//! The entries of `origins`.

use url::Url;

use super::values::HttpUrl;

/// An origin. `*` may stand for its port, or for any subdomain.
pub struct OriginPattern {
    url: Url,
    any_port: bool,
    any_subdomain: bool,
}

impl OriginPattern {
    /// Loopback origins, which no remote site can have.
    pub fn loopback() -> Vec<Self> {
        let hosts = ["localhost", "127.0.0.1", "[::1]"].into_iter();
        let patterns = hosts.map(|host| format!("http://{host}:*").try_into());
        patterns.flatten().collect()
    }

    pub fn matches(&self, origin: &Url) -> bool {
        let (ours, theirs) = (self.url.host_str(), origin.host_str());
        let host_matches = match (self.any_subdomain, ours, theirs) {
            (true, Some(ours), Some(theirs)) => {
                let subdomain = theirs.strip_suffix(ours);
                subdomain.is_some_and(|subdomain| subdomain.ends_with('.'))
            }
            _ => ours == theirs,
        };
        host_matches
            && self.url.scheme() == origin.scheme()
            && (self.any_port || self.url.port() == origin.port())
    }
}

impl TryFrom<String> for OriginPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let pattern = text.trim().trim_end_matches('/');
        let plain = pattern.trim_end_matches(":*").replacen("://*.", "://", 1);
        match HttpUrl::try_from(plain.clone()) {
            Ok(HttpUrl(url)) if url.path() == "/" && !plain.contains(['*', '?', '#', '@']) => {
                Ok(Self {
                    url,
                    any_port: pattern.ends_with(":*"),
                    any_subdomain: pattern.contains("://*."),
                })
            }
            _ => Err(format!(
                "`{text}` is not an origin such as https://example.com or https://*.example.com"
            )),
        }
    }
}

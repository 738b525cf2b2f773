use crate::model::Upload;

/// An HTTP request, for a driver to make. The client adds the identity headers each time it sends one.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// A GET. Any other body makes a POST.
    None,
    Empty,
    Json(String),
    /// Text parts, then one part named `files` for each upload.
    Multipart(Vec<(String, String)>, Vec<Upload>),
}

impl Request {
    pub fn new(url: String, body: Body) -> Self {
        let headers = match body {
            Body::Json(_) => vec![("Content-Type".into(), "application/json".into())],
            _ => Vec::new(),
        };
        Self { url, headers, body }
    }
}

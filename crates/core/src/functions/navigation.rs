//! Letting an agent open the site's pages.

use serde::Deserialize;
use serde_json::Value;

use super::{NAVIGATE, schema};
use crate::error::Error;
use crate::json::{self, object};
use crate::url::path_segment;
use crate::wire::ago::FunctionSchema;

/// The argument that names the route, which no path may therefore use as a placeholder.
const PAGE: &str = "page";

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Route {
    pub name: String,
    /// A segment that starts with `:` is a placeholder.
    pub path: String,
    pub description: String,
}

impl Route {
    /// Without its query or fragment.
    fn pathname(&self) -> &str {
        self.path.split(['?', '#']).next().unwrap_or_default()
    }

    /// The whole path in pieces, each with its name if it is a placeholder. A fragment may have
    /// placeholders, for a router that lives there, but a query has none.
    fn pieces(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        const ENDS: [char; 3] = ['/', '?', '#'];
        let (mut follows_slash, mut in_query) = (true, false);
        self.path.split_inclusive(ENDS).map(move |piece| {
            let name = piece.trim_end_matches(ENDS).strip_prefix(':');
            let name = name.filter(|_| follows_slash && !in_query);
            follows_slash = piece.ends_with('/');
            in_query = piece.ends_with('?') || (in_query && !piece.ends_with('#'));
            (piece, name)
        })
    }

    fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.pieces().filter_map(|(_, name)| name)
    }

    /// How many of `pathname`'s segments this route covers from the start, and whether that is all.
    fn cover(&self, pathname: &str) -> Option<(usize, bool)> {
        let mut actual = segments(pathname);
        let mut covered = 0;
        for expected in segments(self.pathname()) {
            actual
                .next()
                .filter(|found| expected.starts_with(':') || *found == expected)?;
            covered += 1;
        }
        Some((covered, actual.next().is_none()))
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

/// The function that opens one of `routes`.
pub fn function(routes: &[Route]) -> Result<FunctionSchema, Error> {
    let text = |description: String| {
        object([
            ("type", "string".into()),
            ("description", description.into()),
        ])
    };
    let mut page = text("The name of the page to open.".into());
    page["enum"] = routes.iter().map(|route| route.name.as_str()).collect();
    let mut properties = object([(PAGE, page)]);
    let mut description = String::from("Opens a page of this site for the visitor. The pages are:");
    for route in routes {
        if route.name.is_empty() || route.path.is_empty() {
            return Err(Error::argument(
                "routes",
                "a list of objects, each with a `name` and a `path`",
            ));
        }
        description += &format!("\n- \"{}\": {}", route.name, route.description);
        if segments(route.pathname()).any(|segment| segment == ":page") {
            return Err(Error::argument(
                "routes",
                "free of the reserved placeholder `:page`",
            ));
        }
        for placeholder in route.placeholders().filter(|name| *name != PAGE) {
            description += &format!(" (needs \"{placeholder}\")");
            properties[placeholder] = text(format!(
                "Fills \":{placeholder}\" in the path of a page that needs it."
            ));
        }
    }
    Ok(schema(NAVIGATE, description, Some((properties, &[PAGE]))))
}

/// The path that an agent's `arguments` ask for, or what to tell the agent.
pub fn resolve(routes: &[Route], arguments: &Value) -> Result<String, String> {
    let page = json::string(&arguments[PAGE]);
    let Some(route) = routes.iter().find(|route| route.name == page) else {
        return Err(format!("There is no page named \"{page}\"."));
    };
    let nested = match &arguments["params"] {
        Value::String(text) => json::parse(text).unwrap_or_default(),
        other => other.clone(),
    };
    let mut path = String::new();
    for (piece, name) in route.pieces() {
        let Some(name) = name else {
            path += piece;
            continue;
        };
        let filled = |source: &Value| path_segment(&json::lenient::<String>(&source[name]));
        path += &filled(arguments)
            .filter(|_| name != PAGE)
            .or_else(|| filled(&nested))
            .ok_or_else(|| format!("The page \"{page}\" needs a value for \"{name}\"."))?;
        path += &piece[":".len() + name.len()..];
    }
    Ok(path)
}

/// The route of `pathname`: the same path, else a pattern that fits, else the longest prefix but `/`.
pub fn route_at<'a>(routes: &'a [Route], pathname: &str) -> Option<&'a Route> {
    let ranked = routes.iter().filter_map(|route| {
        let (covered, whole) = route.cover(pathname)?;
        let exact = whole && route.placeholders().next().is_none();
        (whole || covered > 0).then_some(((exact, covered), route))
    });
    // Of equals, the last is taken: reversed, that is the first registered.
    ranked
        .rev()
        .max_by_key(|(rank, _)| *rank)
        .map(|(_, route)| route)
}

//! The JSON Schema keywords that constrain one value, apart from its items and properties.

use serde_json::Value;

use crate::json;
use crate::ticket::is_email;

/// The rule that a value breaks. `bound` is the keyword's value as text, or `""`.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub rule: Rule,
    pub bound: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Required,
    Number,
    Integer,
    Email,
    Url,
    Json,
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MinLength,
    MaxLength,
    MinItems,
    MaxItems,
    Type,
    Enum,
    Pattern,
    /// A keyword with no rule of its own. `bound` holds both its name and its value.
    Keyword,
    /// The schema is `false`, as for a property under `additionalProperties: false`.
    Forbidden,
    /// Validation exceeded its step or depth limit.
    TooComplex,
}

impl From<Rule> for Fault {
    fn from(rule: Rule) -> Self {
        let bound = String::new();
        Self { rule, bound }
    }
}

impl Fault {
    /// The violation of `keyword` in `schema`.
    pub(super) fn from_keyword(rule: Rule, schema: &Value, keyword: &str) -> Self {
        let value = &schema[keyword];
        let bound = match rule {
            Rule::Keyword => format!("\"{keyword}\": {}", json::text(value)),
            _ => json::as_text(value),
        };
        Self { rule, bound }
    }

    /// An English predicate for a model to read, such as `must be at least 1`.
    pub fn describe(&self) -> String {
        let requirement = match self.rule {
            Rule::Required => "is required",
            Rule::Number => "must be a number",
            Rule::Integer => "must be an integer",
            Rule::Email => "must be an email address",
            Rule::Url => "must be an absolute URL",
            Rule::Json => "must be valid JSON",
            Rule::Minimum => "must be at least ",
            Rule::Maximum => "must be at most ",
            Rule::ExclusiveMinimum => "must be greater than ",
            Rule::ExclusiveMaximum => "must be less than ",
            Rule::MinLength => "must have a length of at least ",
            Rule::MaxLength => "must have a length of at most ",
            Rule::MinItems => "must have an item count of at least ",
            Rule::MaxItems => "must have an item count of at most ",
            Rule::Type => "must be of type ",
            Rule::Enum => "must be one of ",
            Rule::Pattern => "must match the pattern ",
            Rule::Keyword => "must satisfy ",
            Rule::Forbidden => "is not allowed",
            Rule::TooComplex => "exceeded the validator's step or depth limit",
        };
        [requirement, &self.bound].concat()
    }
}

/// A schema's `type`, which is one name or a list of them.
pub(crate) fn types(schema: &Value) -> &[Value] {
    match &schema["type"] {
        Value::Array(kinds) => kinds,
        kind => std::slice::from_ref(kind),
    }
}

/// Checks `type` and `enum`. An unknown type name accepts any value.
pub(crate) fn check_type_and_enum(value: &Value, schema: &Value) -> Result<(), Fault> {
    let kinds = types(schema);
    let has_type = |kind: &Value| match json::string(kind) {
        "null" => value.is_null(),
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        _ => true,
    };
    if !kinds.is_empty() && !kinds.iter().any(has_type) {
        return Err(Fault::from_keyword(Rule::Type, schema, "type"));
    }
    match schema["enum"].as_array() {
        Some(allowed) if !allowed.iter().any(|item| json::same(item, value)) => {
            Err(Fault::from_keyword(Rule::Enum, schema, "enum"))
        }
        _ => Ok(()),
    }
}

/// Checks the length bounds, and the formats `email` and `uri`.
pub(super) fn check_string(text: &str, schema: &Value) -> Result<(), Fault> {
    match json::string(&schema["format"]) {
        "email" if !is_email(text) => return Err(Rule::Email.into()),
        "uri" | "url" if !is_url(text) => return Err(Rule::Url.into()),
        _ => {}
    }
    let bounds = [
        ("minLength", Rule::MinLength),
        ("maxLength", Rule::MaxLength),
    ];
    check_bounds(text.chars().count() as f64, schema, &bounds)
}

pub(super) fn check_number(number: f64, schema: &Value) -> Result<(), Fault> {
    let bounds = [
        ("minimum", Rule::Minimum),
        ("maximum", Rule::Maximum),
        ("exclusiveMinimum", Rule::ExclusiveMinimum),
        ("exclusiveMaximum", Rule::ExclusiveMaximum),
    ];
    check_bounds(number, schema, &bounds)?;
    let divisor = schema["multipleOf"].as_f64().filter(|it| *it > 0.0);
    let quotient = divisor.map_or(0.0, |divisor| number / divisor);
    // The tolerance covers binary rounding: 19.99 / 0.01 is 1998.9999999999998.
    match (quotient - quotient.round()).abs() <= quotient.abs() * 4.0 * f64::EPSILON {
        true => Ok(()),
        false => Err(Fault::from_keyword(Rule::Keyword, schema, "multipleOf")),
    }
}

pub(super) fn check_item_count(count: usize, schema: &Value) -> Result<(), Fault> {
    let bounds = [("minItems", Rule::MinItems), ("maxItems", Rule::MaxItems)];
    check_bounds(count as f64, schema, &bounds)
}

fn check_bounds(amount: f64, schema: &Value, bounds: &[(&str, Rule)]) -> Result<(), Fault> {
    for &(keyword, rule) in bounds {
        let is_broken = schema[keyword].as_f64().is_some_and(|bound| match rule {
            Rule::Minimum | Rule::MinLength | Rule::MinItems => amount < bound,
            Rule::ExclusiveMinimum => amount <= bound,
            Rule::ExclusiveMaximum => amount >= bound,
            _ => amount > bound,
        });
        if is_broken {
            return Err(Fault::from_keyword(rule, schema, keyword));
        }
    }
    Ok(())
}

/// A scheme, a colon and more, with no space.
fn is_url(text: &str) -> bool {
    let is_in_scheme = |letter: char| letter.is_ascii_alphanumeric() || "+-.".contains(letter);
    text.split_once(':').is_some_and(|(scheme, rest)| {
        scheme.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && scheme.chars().all(is_in_scheme)
            && !rest.is_empty()
            && !rest.contains(' ')
    })
}

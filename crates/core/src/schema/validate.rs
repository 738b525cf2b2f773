//! Validation of a whole value against a JSON Schema. Unknown keywords and remote references are ignored.

use serde_json::Value;

use super::rules::{check_item_count, check_number, check_string, check_type_and_enum};
use super::{Fault, Rule};
use crate::json::{self, Object};

/// Bounds the work for a schema whose references multiply, and the stack for one that refers to itself.
const MAX_STEPS: usize = 1_000_000;
const MAX_DEPTH: usize = 400;

/// Whether `text` contains a match of the ECMAScript regular expression `pattern`, or `None` if
/// `pattern` is invalid. The caller supplies it, so that the wasm holds no regex engine.
pub type PatternMatcher = fn(pattern: &str, text: &str) -> Option<bool>;

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    /// The property names and item indices from the root value to the invalid one.
    pub path: Vec<String>,
    pub fault: Fault,
}

/// Returns the violations of `schema` in `value`. It is empty if `value` is valid.
pub fn validate(schema: &Value, value: &Value, matcher: PatternMatcher) -> Vec<Violation> {
    let mut validator = Validator {
        root: schema,
        matcher,
        path: Vec::new(),
        violations: Vec::new(),
        depth: 0,
        remaining_steps: MAX_STEPS,
    };
    validator.visit(schema, value);
    if validator.remaining_steps == 0 {
        validator.violations.clear();
        validator.report(Rule::TooComplex.into());
    }
    validator.violations
}

struct Validator<'a> {
    root: &'a Value,
    matcher: PatternMatcher,
    path: Vec<String>,
    violations: Vec<Violation>,
    depth: usize,
    remaining_steps: usize,
}

impl Validator<'_> {
    fn visit(&mut self, schema: &Value, value: &Value) {
        if self.depth == MAX_DEPTH || self.remaining_steps == 0 {
            self.remaining_steps = 0;
            return;
        }
        self.remaining_steps -= 1;
        if *schema == false {
            return self.report(Rule::Forbidden.into());
        }
        // `nullable` is OpenAPI's spelling of a type list that includes "null".
        if !schema.is_object() || (value.is_null() && schema["nullable"] == true) {
            return;
        }
        if let Err(fault) = self.check_value(schema, value) {
            return self.report(fault);
        }
        self.depth += 1;
        match value {
            Value::Array(items) => self.visit_items(schema, items),
            Value::Object(properties) => self.visit_properties(schema, properties),
            _ => {}
        }
        self.visit_subschemas(schema, value);
        self.depth -= 1;
    }

    fn check_value(&self, schema: &Value, value: &Value) -> Result<(), Fault> {
        check_type_and_enum(value, schema)?;
        let require = |holds: bool, rule, keyword| match holds {
            true => Ok(()),
            false => Err(Fault::from_keyword(rule, schema, keyword)),
        };
        let is_constant = schema.get("const").is_none_or(|it| json::same(it, value));
        require(is_constant, Rule::Keyword, "const")?;
        match value {
            Value::Number(number) => check_number(number.as_f64().unwrap_or_default(), schema),
            Value::String(text) => {
                check_string(text, schema)?;
                let matches = |pattern: Option<&str>| {
                    pattern.and_then(|pattern| (self.matcher)(pattern, text)) != Some(false)
                };
                let format = get_format_pattern(json::string(&schema["format"]));
                require(matches(format), Rule::Keyword, "format")?;
                let pattern = schema["pattern"].as_str();
                require(matches(pattern), Rule::Pattern, "pattern")
            }
            Value::Array(items) => {
                check_item_count(items.len(), schema)?;
                let is_unique = || json::set(items.iter().map(to_canonical)).len() == items.len();
                let holds = schema["uniqueItems"] != true || is_unique();
                require(holds, Rule::Keyword, "uniqueItems")
            }
            Value::Object(properties) => {
                let count = properties.len() as u64;
                let (min, max) = ("minProperties", "maxProperties");
                require(schema[min].as_u64() <= Some(count), Rule::Keyword, min)?;
                let holds = schema[max].as_u64().is_none_or(|max| count <= max);
                require(holds, Rule::Keyword, max)
            }
            _ => Ok(()),
        }
    }

    fn visit_items(&mut self, schema: &Value, items: &[Value]) {
        // Drafts before 2020-12 write a tuple as a list in `items`.
        let (prefix, rest) = match schema["items"].is_array() {
            true => (&schema["items"], &schema["additionalItems"]),
            false => (&schema["prefixItems"], &schema["items"]),
        };
        for (index, item) in items.iter().enumerate() {
            self.visit_child(&index.to_string(), prefix.get(index).unwrap_or(rest), item);
        }
        if let Some(expected) = schema.get("contains")
            && schema["minContains"] != 0
            && !items.iter().any(|item| self.is_valid(expected, item))
        {
            self.report(Fault::from_keyword(Rule::Keyword, schema, "contains"));
        }
    }

    fn visit_properties(&mut self, schema: &Value, properties: &Object) {
        self.require_properties(&schema["required"], properties);
        for (name, value) in properties {
            self.require_properties(&schema["dependentRequired"][name], properties);
            if let Some(names) = schema.get("propertyNames") {
                self.visit_child(name, names, &name.as_str().into());
            }
            let mut is_declared = false;
            if let Some(property) = schema["properties"].get(name) {
                is_declared = true;
                self.visit_child(name, property, value);
            }
            for (pattern, property) in json::entries(&schema["patternProperties"]) {
                if (self.matcher)(pattern, name) == Some(true) {
                    is_declared = true;
                    self.visit_child(name, property, value);
                }
            }
            if !is_declared {
                self.visit_child(name, &schema["additionalProperties"], value);
            }
        }
    }

    fn require_properties(&mut self, names: &Value, properties: &Object) {
        for name in json::items(names).iter().filter_map(Value::as_str) {
            if !properties.contains_key(name) {
                self.path.push(name.into());
                self.report(Rule::Required.into());
                self.path.pop();
            }
        }
    }

    /// Applies the keywords that hold other schemas for the same value.
    fn visit_subschemas(&mut self, schema: &Value, value: &Value) {
        let pointer = json::string(&schema["$ref"]).strip_prefix('#');
        let target = pointer.and_then(|pointer| self.root.pointer(pointer));
        for subschema in target.into_iter().chain(json::items(&schema["allOf"])) {
            self.visit(subschema, value);
        }
        self.visit_alternatives(schema, "anyOf", usize::MAX, value);
        self.visit_alternatives(schema, "oneOf", 1, value);
        if schema.get("not").is_some_and(|it| self.is_valid(it, value)) {
            self.report(Fault::from_keyword(Rule::Keyword, schema, "not"));
        }
        if let Some(condition) = schema.get("if") {
            let holds = self.is_valid(condition, value);
            self.visit(&schema[if holds { "then" } else { "else" }], value);
        }
    }

    fn visit_alternatives(&mut self, schema: &Value, keyword: &str, max: usize, value: &Value) {
        let Some(branches) = schema[keyword].as_array() else {
            return;
        };
        let (mut match_count, mut candidates) = (0, Vec::new());
        for branch in branches {
            let violations = self.collect_violations(branch, value);
            match violations.first() {
                None => match_count += 1,
                Some(first) if first.fault.rule == Rule::Type && first.path == self.path => {}
                Some(_) => candidates.push(violations),
            }
        }
        match (match_count, &mut candidates[..]) {
            // As in "a string or null": the one branch of the value's type gives the precise error.
            (0, [violations]) => self.violations.append(violations),
            _ if (1..=max).contains(&match_count) => {}
            _ => self.report(Fault::from_keyword(Rule::Keyword, schema, keyword)),
        }
    }

    fn visit_child(&mut self, key: &str, schema: &Value, value: &Value) {
        self.path.push(key.into());
        self.visit(schema, value);
        self.path.pop();
    }

    fn is_valid(&mut self, schema: &Value, value: &Value) -> bool {
        self.collect_violations(schema, value).is_empty()
    }

    /// Returns the violations of `schema` without reporting them.
    fn collect_violations(&mut self, schema: &Value, value: &Value) -> Vec<Violation> {
        let reported = std::mem::take(&mut self.violations);
        self.visit(schema, value);
        std::mem::replace(&mut self.violations, reported)
    }

    fn report(&mut self, fault: Fault) {
        // A violation is charged by its size, so that the step limit also bounds memory.
        let path_bytes: usize = self.path.iter().map(|key| key.len() + 24).sum();
        let cost = 1 + (path_bytes + fault.bound.len()) / 32;
        self.remaining_steps = self.remaining_steps.saturating_sub(cost);
        let path = self.path.clone();
        self.violations.push(Violation { path, fault });
    }
}

fn get_format_pattern(format: &str) -> Option<&'static str> {
    Some(match format {
        "date" => r"^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$",
        "date-time" => {
            r"^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])[Tt ]([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]\d\d:\d\d)$"
        }
        "uuid" => r"^[\da-fA-F]{8}(-[\da-fA-F]{4}){3}-[\da-fA-F]{12}$",
        _ => return None,
    })
}

/// Text that is equal for equal values, whatever their key order or number spelling.
fn to_canonical(value: &Value) -> String {
    match value {
        Value::Number(number) => json::text(&Value::from(number.as_f64())),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(to_canonical).collect();
            format!("[{}]", items.join(","))
        }
        Value::Object(properties) => {
            let mut members: Vec<String> = Vec::new();
            for (name, value) in properties {
                let member = json::text(name) + &to_canonical(value);
                members.insert(members.partition_point(|other| *other < member), member);
            }
            format!("{{{}}}", members.join(","))
        }
        _ => json::text(value),
    }
}

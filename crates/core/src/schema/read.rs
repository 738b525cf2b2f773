//! From a schema to fields. Nested objects are flattened.

use serde_json::Value;

use super::{Choice, Field, Kind, SchemaForm};
use crate::json::{self, Object};

/// Nested objects count too. References let a small schema stand for a huge form.
pub const MAX_FIELDS: usize = 1000;
/// Of the fields' titles, keys and schemas as JSON, with their references written out.
const MAX_BYTES: usize = 2 << 20;
/// An object that lies deeper is written as JSON, which also ends a schema that contains itself.
const MAX_DEPTH: usize = 3;
const MAX_HOPS: usize = 8;

impl SchemaForm {
    /// The form with its defaults, unless it has more than [`MAX_FIELDS`] or takes over 2 MiB.
    pub fn read(schema: &Value) -> Option<Self> {
        let mut reader = Reader {
            root: schema,
            fields: Vec::new(),
            optional_groups: Vec::new(),
            fields_left: MAX_FIELDS,
            bytes_left: MAX_BYTES,
        };
        reader.object(&reader.resolve(schema), &[], "", true)?;
        Some(Self {
            fields: reader.fields,
            schema: schema.clone(),
            optional_groups: reader.optional_groups,
        })
    }
}

struct Reader<'a> {
    root: &'a Value,
    fields: Vec<Field>,
    optional_groups: Vec<(usize, Vec<Field>)>,
    fields_left: usize,
    bytes_left: usize,
}

impl Reader<'_> {
    fn object(&mut self, schema: &Value, path: &[String], title: &str, needed: bool) -> Option<()> {
        let listed = json::items(&schema["required"])
            .iter()
            .filter_map(Value::as_str);
        let listed = json::set(listed.map(String::from));
        for (key, property) in json::entries(&schema["properties"]) {
            self.fields_left = self.fields_left.checked_sub(1)?;
            let rules = self.take(property)?;
            let required = needed && listed.contains_key(key);
            let path = [path, std::slice::from_ref(key)].concat();
            let own_title = match json::string(&rules["title"]).trim() {
                "" => title_from(key),
                given => given.into(),
            };
            let title = match title {
                "" => own_title,
                outer => format!("{outer} · {own_title}"),
            };
            // Each field repeats the keys and titles of the objects around it.
            self.spend(title.len() + path.iter().map(String::len).sum::<usize>())?;
            if path.len() < MAX_DEPTH && json::entries(&rules["properties"]).next().is_some() {
                let start = self.fields.len();
                self.object(&rules, &path, &title, required)?;
                if !listed.contains_key(key) && !json::items(&rules["required"]).is_empty() {
                    self.optional_groups
                        .push((start, self.fields[start..].to_vec()));
                }
            } else {
                let item_rules = self.take(&rules["items"])?;
                let field = Self::field(rules, item_rules, path, title, required);
                self.fields.push(field);
            }
        }
        Some(())
    }

    fn take(&mut self, schema: &Value) -> Option<Value> {
        let rules = self.resolve(schema);
        self.spend(json::text(&rules).len())?;
        Some(rules)
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes)?;
        Some(())
    }

    fn field(
        rules: Value,
        item_rules: Value,
        path: Vec<String>,
        title: String,
        required: bool,
    ) -> Field {
        let is_list = type_of(&rules) == "array";
        let default = &rules["default"];
        let mut choices = choices_of(if is_list { &item_rules } else { &rules });
        let kind = match (is_list, type_of(if is_list { &item_rules } else { &rules })) {
            (true, _) if !choices.is_empty() => Kind::Several,
            (false, _) if !choices.is_empty() => Kind::Select,
            (true, "string" | "number" | "integer") => Kind::Lines,
            (false, "string") => Kind::Text,
            (false, "number" | "integer") => Kind::Number,
            (false, "boolean") => Kind::Checkbox,
            _ => Kind::Json,
        };
        let ticked = json::set(json::items(default).iter().map(json::text));
        for choice in &mut choices {
            choice.is_ticked = ticked.contains_key(&json::text(&choice.value));
        }
        let text = match kind {
            Kind::Select => {
                let only = rules.get("const").unwrap_or(default);
                let chosen = choices.iter().find(|choice| choice.value == *only);
                chosen.map(Choice::key).unwrap_or_default()
            }
            _ if default.is_null() => String::new(),
            Kind::Lines => {
                let lines: Vec<String> = json::items(default).iter().map(json::as_text).collect();
                lines.join("\n")
            }
            Kind::Json => json::text(default),
            _ => json::as_text(default),
        };
        Field {
            description: json::string(&rules["description"]).into(),
            title,
            kind,
            required,
            choices,
            text,
            path,
            rules,
            item_rules,
        }
    }

    /// Follows `$ref`, and sees through wrappers such as "this or null". Outer keywords win.
    fn resolve<'a>(&'a self, mut schema: &'a Value) -> Value {
        let mut merged = Object::new();
        for _ in 0..MAX_HOPS {
            for (key, value) in json::entries(schema) {
                if !merged.contains_key(key) {
                    merged.insert(key.clone(), value.clone());
                }
            }
            let pointer = json::string(&schema["$ref"]).strip_prefix('#');
            let mut branches = branches(schema);
            let only_branch = branches.next().filter(|_| branches.next().is_none());
            match pointer.and_then(|to| self.root.pointer(to)).or(only_branch) {
                Some(inner) => schema = inner,
                None => break,
            }
        }
        merged.into()
    }
}

fn branches(schema: &Value) -> impl Iterator<Item = &Value> {
    let lists = ["anyOf", "oneOf", "allOf"].map(|keyword| json::items(&schema[keyword]));
    let all = lists.into_iter().flatten();
    all.filter(|branch| branch["type"] != "null")
}

/// Of several types, the first that is not null. A schema that names none takes text.
pub(super) fn type_of(schema: &Value) -> &str {
    let mut listed = json::items(&schema["type"]).iter();
    let named = listed.find(|name| *name != "null");
    let of_branch = || branches(schema).next()?["type"].as_str();
    match named.unwrap_or(&schema["type"]).as_str().or_else(of_branch) {
        Some(name) => name,
        None if schema.get("items").is_some() => "array",
        None if schema.get("properties").is_some() || branches(schema).next().is_some() => "object",
        None => "string",
    }
}

fn choices_of(schema: &Value) -> Vec<Choice> {
    let choice = |value: &Value, title: &Value| Choice {
        name: json::as_text(if title.is_string() { title } else { value }),
        is_ticked: false,
        value: value.clone(),
    };
    let listed = json::items(&schema["enum"]).iter().enumerate();
    let mut choices: Vec<Choice> = listed
        .map(|(index, value)| choice(value, &schema["enumNames"][index]))
        .collect();
    if choices.is_empty() {
        match schema.get("const") {
            Some(value) => choices.push(choice(value, &Value::Null)),
            None => choices.extend(branches(schema).map(|it| choice(&it["const"], &it["title"]))),
        }
    }
    choices.retain(|choice| !choice.value.is_null());
    choices
}

/// `order_id` and `orderId` both give "Order id".
pub fn title_from(key: &str) -> String {
    let mut title = String::new();
    let mut letters = key.trim_matches(['_', '-']).chars().peekable();
    let mut follows_lowercase = false;
    while let Some(letter) = letters.next() {
        let starts_word = follows_lowercase && letter.is_ascii_uppercase();
        if starts_word {
            title.push(' ');
        }
        let is_acronym = letters.peek().is_some_and(char::is_ascii_uppercase);
        title.push(match letter {
            '_' | '-' => ' ',
            _ if title.is_empty() => letter.to_ascii_uppercase(),
            _ if starts_word && !is_acronym => letter.to_ascii_lowercase(),
            _ => letter,
        });
        follows_lowercase = letter.is_ascii_lowercase();
    }
    title
}

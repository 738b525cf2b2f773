use std::borrow::Cow;

use serde_json::Value;

use super::{FromJson, Record};
use crate::{Error, ErrorKind, Object};

/// The fields of one JSON object, each of which is taken once.
///
/// A missing or bad field reads as empty and is reported at the end, so readers need no `?`.
#[derive(Default)]
pub struct Fields<'a> {
    pub(super) entries: Vec<(Cow<'a, str>, Value)>,
    fault: Option<Error>,
}

impl Fields<'_> {
    pub fn of(value: Value) -> Result<Self, Error> {
        let mut fields = Self::default();
        for (key, value) in Object::from_json(value)? {
            fields.entries.push((key.into(), value));
        }
        Ok(fields)
    }

    pub fn into_record<T: Record>(mut self) -> Result<T, Error> {
        let record = T::read(&mut self)?;
        self.fault.map_or(Ok(record), Err)
    }

    /// Null is a value here. Of a repeated key the last counts, as in JavaScript.
    pub fn take(&mut self, key: &str) -> Option<Value> {
        let index = self.entries.iter().rposition(|(name, _)| name == key)?;
        Some(self.entries.remove(index).1)
    }

    /// Null reads as absent.
    pub fn optional<T: FromJson>(&mut self, key: &str) -> Option<T> {
        match T::from_json(self.take_present(key)?) {
            Ok(value) => Some(value),
            Err(error) => {
                self.fail(error, key);
                None
            }
        }
    }

    /// A variant that only a later version of the protocol knows reads as absent too.
    pub fn if_known<T: FromJson>(&mut self, key: &str) -> Option<T> {
        let value = self.optional(key);
        self.fault.take_if(|fault| fault.is_unknown_name());
        value
    }

    /// For a required field whose absence has a plain meaning.
    pub fn or_empty<T: FromJson + Default>(&mut self, key: &str) -> T {
        self.optional(key).unwrap_or_default()
    }

    pub fn required<T: FromJson + Default>(&mut self, key: &str) -> T {
        self.optional(key).unwrap_or_else(|| {
            self.fail(missing(ErrorKind::InvalidStructure), key);
            T::default()
        })
    }

    /// Any JSON, null too.
    pub fn value(&mut self, key: &str) -> Value {
        self.take(key).unwrap_or_else(|| {
            self.fail(missing(ErrorKind::InvalidStructure), key);
            Value::Null
        })
    }

    /// The whole part of a number. Anything else reads as absent.
    pub fn integer(&mut self, key: &str) -> Option<i64> {
        let number = self.take(key)?;
        number.as_i64().or(Some(number.as_f64()? as i64))
    }

    /// The field that tells which other fields to expect.
    pub fn tag(&mut self, key: &str, kind: ErrorKind) -> Result<String, Error> {
        match self.take(key) {
            Some(Value::String(tag)) => Ok(tag),
            _ => Err(missing(kind).inside(key)),
        }
    }

    /// The fields that nothing has taken, less any repeats of the keys in `taken`.
    pub fn rest(&mut self, taken: &[&str]) -> Object {
        let mut rest = Object::new();
        for (key, value) in std::mem::take(&mut self.entries) {
            if !taken.contains(&&*key) {
                rest.insert(key.into_owned(), value);
            }
        }
        rest
    }

    pub fn fail(&mut self, error: Error, key: &str) {
        if self.fault.is_none() {
            self.fault = Some(error.inside(key));
        }
    }

    fn take_present(&mut self, key: &str) -> Option<Value> {
        self.take(key).filter(|value| !value.is_null())
    }
}

fn missing(kind: ErrorKind) -> Error {
    Error::new(kind, &["missing"])
}

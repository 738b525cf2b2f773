//! Lenient reading of protocol values.
//!
//! serde's tagged enums buffer every value twice and would double the size of a wasm build, so
//! serde_json only parses here, and each type then takes its fields by name.

mod fields;
mod parse;

use serde_json::Value;

pub(crate) use fields::Fields;
pub use parse::MAX_DEPTH;
pub(crate) use parse::{decode, parse_object, parse_whole, utf8};

use crate::{Error, Object};

/// A value that can be taken out of parsed JSON.
pub trait FromJson: Sized {
    fn from_json(value: Value) -> Result<Self, Error>;
}

/// A JSON object with known fields.
pub trait Record: Sized {
    /// Fails only on a bad tag. `fields` collects every other fault.
    fn read(fields: &mut Fields) -> Result<Self, Error>;
}

impl<T: Record> FromJson for T {
    fn from_json(value: Value) -> Result<Self, Error> {
        Fields::of(value)?.into_record()
    }
}

impl FromJson for Value {
    fn from_json(value: Value) -> Result<Self, Error> {
        Ok(value)
    }
}

impl FromJson for String {
    fn from_json(value: Value) -> Result<Self, Error> {
        match value {
            Value::String(text) => Ok(text),
            Value::Number(_) => Ok(text_of(value)),
            _ => Err(Error::expected("a string")),
        }
    }
}

impl FromJson for bool {
    fn from_json(value: Value) -> Result<Self, Error> {
        value.as_bool().ok_or_else(|| Error::expected("a boolean"))
    }
}

impl FromJson for Object {
    fn from_json(value: Value) -> Result<Self, Error> {
        match value {
            Value::Object(object) => Ok(object),
            _ => Err(Error::expected("an object")),
        }
    }
}

/// Drops the entries that only a later version of the protocol knows.
impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(value: Value) -> Result<Self, Error> {
        let mut list = Vec::new();
        for_each_entry(value, &mut |entry| {
            list.push(T::from_json(entry)?);
            Ok(())
        })?;
        Ok(list)
    }
}

fn for_each_entry(
    list: Value,
    read: &mut dyn FnMut(Value) -> Result<(), Error>,
) -> Result<(), Error> {
    let Value::Array(entries) = list else {
        return Err(Error::expected("a list"));
    };
    for (index, entry) in entries.into_iter().enumerate() {
        match read(entry) {
            Err(error) if !error.is_unknown_name() => return Err(error.at_index(index)),
            _ => {}
        }
    }
    Ok(())
}

/// A string itself, or else the value's JSON text, for servers that forget to stringify.
pub(crate) fn text_of(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => serde_json::to_string(&other).unwrap_or_default(),
    }
}

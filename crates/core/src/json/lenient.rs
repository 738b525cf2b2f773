//! A serde deserializer for which one odd field never costs the whole message.

use std::{fmt, slice};

use serde::Deserialize;
use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, SeqAccess, Visitor};
use serde_json::Value;

/// Reads `value` as a `T`. A null field is absent, a number is accepted as text, only a literal
/// `true` is true, and a value of any other wrong type reads as empty. A struct needs `#[serde(default)]`.
///
/// The client reads every typed value this way, so the wasm holds one deserializer per type.
pub fn lenient<'a, T: Deserialize<'a> + Default>(value: &'a Value) -> T {
    T::deserialize(Lenient(value)).unwrap_or_default()
}

#[derive(Clone, Copy)]
struct Lenient<'a>(&'a Value);

/// Carries no text, which keeps serde's formatting code out of the wasm.
#[derive(Debug)]
struct Unreadable;

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("unreadable value")
    }
}

impl std::error::Error for Unreadable {}

impl de::Error for Unreadable {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

impl<'a> IntoDeserializer<'a, Unreadable> for Lenient<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

type Read<T> = Result<T, Unreadable>;

impl<'a> Deserializer<'a> for Lenient<'a> {
    type Error = Unreadable;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        self.0.deserialize_any(visitor).map_err(|_| Unreadable)
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_bool(*self.0 == true)
    }

    fn deserialize_u64<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_u64(self.0.as_f64().unwrap_or_default() as u64)
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_f64(self.0.as_f64().unwrap_or_default())
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_string(match self.0 {
            Value::String(text) => text.clone(),
            Value::Number(_) | Value::Bool(_) => super::text(self.0),
            _ => String::new(),
        })
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        match self.0 {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        let items = self.0.as_array().into_iter().flatten();
        visitor.visit_seq(SeqDeserializer::new(items.map(Self)))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        let entries = super::entries(self.0).map(|(key, value)| (key.as_str(), Self(value)));
        visitor.visit_map(MapDeserializer::new(entries))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        visitor.visit_seq(Fields(self.0, fields.iter()))
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        visitor.visit_enum(StrDeserializer::new(self.0.as_str().unwrap_or_default()))
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        i8 i16 i32 i64 u8 u16 u32 f32 char str bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct identifier
    }
}

/// A struct's fields in the order declared, which takes a derived reader far less code than a map does.
/// An absent one reads as `None`, for which that reader takes the field's default and goes on.
/// So a field can have no `alias`.
struct Fields<'a>(&'a Value, slice::Iter<'static, &'static str>);

impl<'a> Fields<'a> {
    #[inline(never)]
    fn next_field(&mut self) -> Option<Lenient<'a>> {
        let name = self.1.next()?;
        // For the few keys of a message, a scan is quicker than a hash.
        let (_, value) = super::entries(self.0).find(|(key, _)| key == name)?;
        (!value.is_null()).then_some(Lenient(value))
    }
}

impl<'a> SeqAccess<'a> for Fields<'a> {
    type Error = Unreadable;

    fn next_element_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        self.next_field()
            .map(|field| seed.deserialize(field))
            .transpose()
    }
}

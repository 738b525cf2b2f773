use std::ops::Deref;
use std::slice;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::ToolCall;
use crate::json::Object;

/// A message's calls in order, indexed by id, so that an answer with thousands of them stays linear.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolCalls {
    calls: Vec<ToolCall>,
    /// The wasm already holds this kind of map.
    positions: Object,
}

impl ToolCalls {
    /// Adds `call`, or replaces the one with its id where it stands.
    pub fn put(&mut self, call: ToolCall) {
        match self.position(&call.id) {
            Some(position) => self.calls[position] = call,
            None => self.push(call),
        }
    }

    pub fn by_id(&self, id: &str) -> Option<&ToolCall> {
        self.calls.get(self.position(id)?)
    }

    /// The caller must leave the id as it is.
    pub fn by_id_mut(&mut self, id: &str) -> Option<&mut ToolCall> {
        let position = self.position(id)?;
        self.calls.get_mut(position)
    }

    /// The caller must leave the ids as they are.
    pub fn iter_mut(&mut self) -> slice::IterMut<'_, ToolCall> {
        self.calls.iter_mut()
    }

    pub fn is_empty(&self) -> bool {
        self.calls.is_empty()
    }

    fn push(&mut self, call: ToolCall) {
        self.positions
            .insert(call.id.clone(), self.calls.len().into());
        self.calls.push(call);
    }

    fn position(&self, id: &str) -> Option<usize> {
        Some(self.positions.get(id)?.as_u64()? as usize)
    }
}

/// Keeps every call. Of a repeated id, the last is the one that is found.
impl From<Vec<ToolCall>> for ToolCalls {
    fn from(calls: Vec<ToolCall>) -> Self {
        let mut indexed = Self::default();
        for call in calls {
            indexed.push(call);
        }
        indexed
    }
}

impl Deref for ToolCalls {
    type Target = [ToolCall];

    fn deref(&self) -> &[ToolCall] {
        &self.calls
    }
}

impl<'a> IntoIterator for &'a ToolCalls {
    type Item = &'a ToolCall;
    type IntoIter = slice::Iter<'a, ToolCall>;

    fn into_iter(self) -> Self::IntoIter {
        self.calls.iter()
    }
}

impl Serialize for ToolCalls {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.calls.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ToolCalls {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}

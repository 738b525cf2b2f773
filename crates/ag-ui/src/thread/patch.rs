//! JSON Patch, with bounds: a few `copy` operations could otherwise fill any memory or stack.

use json_patch::PatchOperation::{self, Add, Copy, Move, Remove, Replace, Test};
use serde_json::Value;

use crate::{Error, ErrorKind, MAX_DEPTH};

const MAX_COPIED_BYTES: usize = 64 * 1024 * 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Patcher {
    copied_bytes: usize,
}

impl Patcher {
    /// Applies all operations or none.
    pub(super) fn apply(
        &mut self,
        document: &mut Value,
        patch: &[PatchOperation],
    ) -> Result<(), Error> {
        // What a later copy or move reads can be measured only once the earlier operations have run.
        if patch
            .iter()
            .skip(1)
            .any(|operation| matches!(operation, Copy(_) | Move(_)))
        {
            let mut draft = document.clone();
            for operation in patch {
                self.apply(&mut draft, std::slice::from_ref(operation))?;
            }
            *document = draft;
            return Ok(());
        }
        for operation in patch {
            self.admit(document, operation)?;
        }
        json_patch::patch(document, patch)
            .map_err(|cause| refusal(cause.path.as_str(), "does not apply"))
    }

    fn admit(&mut self, document: &Value, operation: &PatchOperation) -> Result<(), Error> {
        let written = match operation {
            Add(add) => Some(&add.value),
            Replace(replace) => Some(&replace.value),
            Copy(copy) => document.pointer(copy.from.as_str()),
            Move(moved) => document.pointer(moved.from.as_str()),
            Remove(_) | Test(_) => None,
        };
        let path = operation.path().as_str();
        let (depth, bytes) = written.map_or((0, 0), measure);
        if depth + path.bytes().filter(|byte| *byte == b'/').count() > MAX_DEPTH {
            return Err(refusal(path, "nests deeper than 128 levels"));
        }
        if let Copy(_) = operation {
            if self.copied_bytes + bytes > MAX_COPIED_BYTES {
                return Err(refusal(path, "takes the thread's copies past 64 MiB"));
            }
            self.copied_bytes += bytes;
        }
        Ok(())
    }
}

/// A value's levels of nesting, and roughly its bytes in memory.
fn measure(value: &Value) -> (usize, usize) {
    let (mut depth, mut bytes) = (0, 64);
    let mut add = |key: &str, child| {
        let (child_depth, child_bytes) = measure(child);
        depth = depth.max(child_depth);
        bytes += key.len() + child_bytes;
    };
    match value {
        Value::Array(items) => items.iter().for_each(|item| add("", item)),
        Value::Object(entries) => entries.iter().for_each(|(key, item)| add(key, item)),
        other => return (0, bytes + other.as_str().map_or(0, str::len)),
    }
    (depth + 1, bytes)
}

fn refusal(path: &str, fault: &str) -> Error {
    Error::new(ErrorKind::Patch, &["the patch at \"", path, "\" ", fault])
}

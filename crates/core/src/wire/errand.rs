use serde_json::Value;

use super::Action;
use crate::config::Config;
use crate::model::Upload;

/// Work that only the page can do, such as reading files. `name` is a method of its `AgUiHost`.
#[derive(Debug, PartialEq)]
pub struct Errand {
    pub name: &'static str,
    pub argument: Value,
    pub files: Vec<Upload>,
}

/// What a wire does with an errand's result.
pub type Sequel = Box<dyn FnOnce(Value, &Config) -> Action>;

impl Errand {
    pub fn new(name: &'static str, argument: Value, files: Vec<Upload>) -> Self {
        Self {
            name,
            argument,
            files,
        }
    }

    /// The action whose answer is this errand's result.
    pub fn answered(self) -> Action {
        Action::Errand(self, Box::new(|result, _| Action::Answer(Ok(result))))
    }
}

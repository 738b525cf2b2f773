use super::{Body, Content, Message, ToolCall};

impl Message {
    /// A message with no name and no metadata.
    pub fn new(id: impl Into<String>, body: Body) -> Self {
        Self {
            id: id.into(),
            body,
            name: None,
            encrypted_value: None,
            metadata: None,
            subagent_run_id: None,
        }
    }

    /// A developer message.
    pub fn developer(id: impl Into<String>, content: impl Into<String>) -> Self {
        let content = content.into();
        Self::new(id, Body::Developer { content })
    }

    /// A system message.
    pub fn system(id: impl Into<String>, content: impl Into<String>) -> Self {
        let content = content.into();
        Self::new(id, Body::System { content })
    }

    /// A user message, of text or of parts.
    pub fn user(id: impl Into<String>, content: impl Into<Content>) -> Self {
        let content = content.into();
        Self::new(id, Body::User { content })
    }

    /// An assistant message. Empty text or an empty list is left out.
    pub fn assistant(
        id: impl Into<String>,
        content: impl Into<String>,
        tool_calls: Vec<ToolCall>,
    ) -> Self {
        let body = Body::Assistant {
            content: unless_empty(content.into()),
            tool_calls: Some(tool_calls).filter(|calls| !calls.is_empty()),
        };
        Self::new(id, body)
    }

    /// The result of a call.
    pub fn tool(
        id: impl Into<String>,
        content: impl Into<Content>,
        tool_call_id: impl Into<String>,
    ) -> Self {
        let body = Body::Tool {
            content: content.into(),
            tool_call_id: tool_call_id.into(),
            error: None,
        };
        Self::new(id, body)
    }

    /// Names the speaker. An empty name is left out.
    pub fn with_name(mut self, name: impl Into<String>) -> Self {
        self.name = unless_empty(name.into());
        self
    }

    /// Marks a tool message as a failure. An empty error is left out, and other roles have none.
    pub fn with_error(mut self, message: impl Into<String>) -> Self {
        if let Body::Tool { error, .. } = &mut self.body {
            *error = unless_empty(message.into());
        }
        self
    }
}

fn unless_empty(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}

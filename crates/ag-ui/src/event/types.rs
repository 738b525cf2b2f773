use super::EventKind;

macro_rules! event_types {
    ($($variant:ident = $text:literal,)+) => {
        named_enum! {
            /// The `type` of an event.
            pub enum EventType, or InvalidEventType {
                $(#[doc = $text] $variant = $text,)+
            }
        }

        impl EventKind {
            /// The type of this event, or `None` if this crate does not know it.
            pub fn event_type(&self) -> Option<EventType> {
                match self {
                    $(Self::$variant { .. } => Some(EventType::$variant),)+
                    Self::Unknown { .. } => None,
                }
            }
        }
    };
}

event_types! {
    RunStarted = "RUN_STARTED",
    RunFinished = "RUN_FINISHED",
    RunError = "RUN_ERROR",
    StepStarted = "STEP_STARTED",
    StepFinished = "STEP_FINISHED",
    TextMessageStart = "TEXT_MESSAGE_START",
    TextMessageContent = "TEXT_MESSAGE_CONTENT",
    TextMessageEnd = "TEXT_MESSAGE_END",
    TextMessageChunk = "TEXT_MESSAGE_CHUNK",
    ToolCallStart = "TOOL_CALL_START",
    ToolCallArgs = "TOOL_CALL_ARGS",
    ToolCallEnd = "TOOL_CALL_END",
    ToolCallChunk = "TOOL_CALL_CHUNK",
    ToolCallResult = "TOOL_CALL_RESULT",
    StateSnapshot = "STATE_SNAPSHOT",
    StateDelta = "STATE_DELTA",
    MessagesSnapshot = "MESSAGES_SNAPSHOT",
    ActivitySnapshot = "ACTIVITY_SNAPSHOT",
    ActivityDelta = "ACTIVITY_DELTA",
    ReasoningStart = "REASONING_START",
    ReasoningEnd = "REASONING_END",
    ReasoningMessageStart = "REASONING_MESSAGE_START",
    ReasoningMessageContent = "REASONING_MESSAGE_CONTENT",
    ReasoningMessageEnd = "REASONING_MESSAGE_END",
    ReasoningMessageChunk = "REASONING_MESSAGE_CHUNK",
    ReasoningEncryptedValue = "REASONING_ENCRYPTED_VALUE",
    SubagentStarted = "SUBAGENT_STARTED",
    SubagentFinished = "SUBAGENT_FINISHED",
    SubagentError = "SUBAGENT_ERROR",
    Raw = "RAW",
    Custom = "CUSTOM",
}

impl EventType {
    /// The name that the protocol's schemas give this event, such as `RunStartedEvent`.
    pub fn type_name(self) -> String {
        format!("{self:?}Event")
    }
}

named_enum! {
    /// What an encrypted value belongs to.
    #[derive(Default)]
    pub enum EncryptedEntity, or InvalidStructure {
        /// A message.
        #[default]
        Message = "message",
        /// A tool call.
        ToolCall = "tool-call",
    }
}

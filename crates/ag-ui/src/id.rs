/// What an id names, which decides its prefix. The protocol itself takes any string as an id.
///
/// ```
/// use sago_ag_ui::IdKind;
///
/// assert!(IdKind::Run.generate().starts_with("run_"));
/// assert_eq!(IdKind::Message.with_bits(255), "msg_000000000000000000000000000000ff");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdKind {
    /// `msg_`
    Message,
    /// `run_`
    Run,
    /// `thread_`
    Thread,
    /// `tool_call_`
    ToolCall,
}

impl IdKind {
    /// A new id with 128 random bits from the operating system.
    ///
    /// # Panics
    /// If the system has no source of randomness.
    #[cfg(not(target_os = "unknown"))]
    pub fn generate(self) -> String {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the system provides random bytes");
        self.with_bits(u128::from_ne_bytes(bytes))
    }

    /// The id for random bits of your own, as `wasm32-unknown-unknown` needs.
    pub fn with_bits(self, bits: u128) -> String {
        let prefix = match self {
            Self::Message => "msg",
            Self::Run => "run",
            Self::Thread => "thread",
            Self::ToolCall => "tool_call",
        };
        format!("{prefix}_{bits:032x}")
    }
}

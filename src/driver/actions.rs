//! What Rust code, such as the widget, can ask of a client.

use std::rc::Rc;

use futures_channel::oneshot;
use js_sys::Promise;
use sago_core::client::{Outgoing, PromiseId, Rejoin, Reply};
use sago_core::error::Error;
use sago_core::event::{Event, TurnId};
use sago_core::identity::Identity;
use sago_core::json;
use sago_core::model::{
    Conversation, ConversationPage, Feedback, Message, NewTicket, ServerConfig, Ticket,
};
use sago_core::wire::Operation;
use serde_json::Value;
use wasm_bindgen::JsValue;

use super::Client;

/// The methods that start a turn return before its first event, so the caller knows the id by then.
impl Client {
    /// Each file is `Upload::new(web_sys::File)`.
    pub fn send(&self, message: Outgoing) -> TurnId {
        self.start_send(message).0
    }

    /// Follows an answer that is still being written. A backend that cannot do that fails the turn
    /// with a 404.
    pub fn rejoin(&self, answer: &Message, how: Rejoin) -> TurnId {
        self.drain_soon();
        self.core().rejoin(answer.clone(), how)
    }

    /// Picks up a thread's paused answer, if it has one whose functions are all registered.
    pub fn resume_pending(&self, conversation: &Conversation) -> Option<TurnId> {
        self.start_resume_pending(conversation)
            .map(|(turn, _)| turn)
    }

    /// Stops one turn, or all. The future need not be awaited.
    pub fn stop(&self, only: Option<TurnId>) -> impl Future<Output = ()> + use<> {
        let promise = self.core().stop(only);
        let verdict = self.reply(promise);
        async move { drop(verdict.await) }
    }

    /// Lets go of a turn without telling the server, which goes on writing the answer.
    pub fn leave(&self, turn: TurnId) {
        self.core().leave(turn);
        self.drain();
    }

    /// Runs a held client function, or tells the agent that the visitor refused.
    pub fn decide_function(&self, invocation_id: &str, approved: bool) {
        self.core().decide_call(invocation_id, approved);
        self.drain();
    }

    pub fn identity(&self) -> Identity {
        self.core().config().identity.clone()
    }

    /// It stays the same when a token is renewed.
    pub fn visitor(&self) -> u32 {
        self.core().visitor()
    }

    /// It announces nothing.
    pub async fn conversation(&self, id: &str) -> Result<Rc<Conversation>, Error> {
        let body = self.request(Operation::Conversation(id.into())).await?;
        Ok(Conversation::read(&body).into())
    }

    /// The first page.
    pub async fn conversations(&self) -> Result<ConversationPage, Error> {
        let first_page = Operation::Conversations {
            page: None,
            page_size: None,
        };
        Ok(json::lenient(&self.request(first_page).await?))
    }

    pub async fn server_config(&self) -> Result<ServerConfig, Error> {
        Ok(json::lenient(&self.request(Operation::Config).await?))
    }

    pub async fn create_ticket(&self, ticket: NewTicket) -> Result<Ticket, Error> {
        Ticket::read(&self.request(Operation::CreateTicket(ticket)).await?)
    }

    pub async fn submit_tool_call(&self, id: &str, form_data: Value) -> Result<Value, Error> {
        self.request(Operation::SubmitToolCall(id.into(), form_data))
            .await
    }

    pub async fn decide_tool_call(&self, id: &str, confirmed: bool) -> Result<Value, Error> {
        self.request(Operation::DecideToolCall(id.into(), confirmed))
            .await
    }

    pub async fn submit_feedback(
        &self,
        message_id: &str,
        feedback: Feedback,
    ) -> Result<Value, Error> {
        self.request(Operation::Feedback(message_id.into(), feedback))
            .await
    }

    /// Any operation, with its answer as JSON. It announces nothing.
    pub fn request(
        &self,
        operation: Operation,
    ) -> impl Future<Output = Result<Value, Error>> + use<> {
        let promise = self.core().request(operation);
        let reply = self.reply(promise);
        async move {
            match reply.await.unwrap_or(Ok(Reply::Nothing))? {
                Reply::Json(value) => Ok(value),
                Reply::Answer(_) | Reply::Nothing => Ok(Value::Null),
            }
        }
    }

    pub(crate) fn start_send(&self, message: Outgoing) -> (TurnId, PromiseId) {
        let page = self.host.page();
        self.drain_soon();
        self.core().send(message, page)
    }

    pub(crate) fn start_continue(&self, message_id: &str) -> PromiseId {
        let page = self.host.page();
        self.core().continue_message(message_id, page).1
    }

    pub(crate) fn start_resume_pending(
        &self,
        conversation: &Conversation,
    ) -> Option<(TurnId, PromiseId)> {
        let page = self.host.page();
        self.drain_soon();
        self.core().resume_pending(conversation, &page.functions)
    }

    /// The page's form collectors then start again from what the thread holds, or on a refresh take what is new.
    pub(crate) fn announce_loaded(&self, thread: &Rc<Conversation>, is_refresh: bool) {
        let thread = thread.clone();
        self.announce(&Event::ConversationLoaded { thread, is_refresh });
    }

    /// Hands the result of `promise` to `settle`, and drains.
    pub(crate) fn then(&self, promise: PromiseId, settle: super::client::Settle) {
        self.when_settled(promise, settle);
        self.drain();
    }

    fn reply(&self, promise: PromiseId) -> oneshot::Receiver<Result<Reply, Error>> {
        let (sender, receiver) = oneshot::channel();
        self.then(promise, Box::new(move |result| drop(sender.send(result))));
        receiver
    }

    fn drain_soon(&self) {
        self.after(Promise::resolve(&JsValue::UNDEFINED), Box::new(|_, _| {}));
    }
}

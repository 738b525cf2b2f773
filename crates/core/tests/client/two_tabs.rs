//! Two tabs hold one call for approval, and decide, reload and lose the network in any order.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use sago_core::client::{CallId, Marker, Output, RequestId};
use sago_core::model::Conversation;
use sago_core::wire::Body;
use sago_core::wire::ago::FunctionSchema;
use serde_json::{Value, json};

use crate::driver::{Driver, seeded};

#[derive(Clone, Copy, Debug)]
enum Step {
    Decide(bool),
    Reload,
    /// Completes one lock request, function or HTTP request, the last with or without success.
    Complete(bool),
}

enum Task {
    Lock(CallId, String),
    Run(CallId),
    Submit(RequestId, Value),
    LoadConversation(RequestId),
}

struct Tab {
    driver: Driver,
    tasks: Vec<Task>,
}

#[derive(Default)]
struct Browser {
    lock_holder: Option<usize>,
    marker: Option<String>,
    start_count: usize,
    /// Every result that the server has received.
    results: Vec<Value>,
}

impl Browser {
    fn get_conversation(&self) -> Value {
        let status = if self.results.is_empty() {
            "waiting_input"
        } else {
            "done"
        };
        let call =
            json!({"id": "k", "type": "client_function", "function_name": "pay", "status": status});
        let answer = json!({"id": "m1", "role": "assistant", "status": "WAITING_CLIENT", "tool_call_data": [call]});
        json!({"id": "c1", "messages": [answer]})
    }

    fn open_tab(&mut self, tab_index: usize) -> Tab {
        self.lock_holder.take_if(|holder| *holder == tab_index);
        let mut tab = Tab {
            driver: Driver::new(),
            tasks: Vec::new(),
        };
        let pay = FunctionSchema {
            name: "pay".into(),
            ..FunctionSchema::default()
        };
        tab.driver.client.enable_tab_coordination();
        let conversation = Conversation::read(&self.get_conversation());
        tab.driver.client.resume_pending(&conversation, &[pay]);
        self.drain(&mut tab, tab_index);
        tab
    }

    fn drain(&mut self, tab: &mut Tab, tab_index: usize) {
        let client = &mut tab.driver.client;
        while let Some(output) = client.poll() {
            match output {
                Output::Judge(call, _) if self.marker.is_some() => client.handle_marked_call(call),
                Output::Judge(call, _) => client.handle_judgement(call, true),
                Output::Lock(call, key) => tab.tasks.push(Task::Lock(call, key)),
                Output::Unlock(_) => assert_eq!(self.lock_holder.take(), Some(tab_index)),
                Output::Mark(_, marker) => self.marker = Some(marker.to_text(0.0)),
                Output::Run(call, _) => {
                    self.start_count += 1;
                    tab.tasks.push(Task::Run(call));
                }
                Output::Fetch(id, request) => tab.tasks.push(match request.body {
                    Body::Json(text) => Task::Submit(id, serde_json::from_str(&text).unwrap()),
                    _ => Task::LoadConversation(id),
                }),
                _ => {}
            }
        }
    }

    fn complete_task(&mut self, tab: &mut Tab, tab_index: usize, task: Task, succeeds: bool) {
        let client = &mut tab.driver.client;
        let (id, body) = match task {
            Task::Lock(..) if self.lock_holder.is_some() => return tab.tasks.push(task),
            Task::Lock(call, key) => {
                self.lock_holder = Some(tab_index);
                return client.handle_lock(call, key, self.marker.as_deref().map(Marker::parse));
            }
            Task::Run(call) => return client.handle_outcome(call, Ok(Some("receipt".into()))),
            Task::Submit(id, _) | Task::LoadConversation(id) if !succeeds => {
                return client.handle_failure(id, None);
            }
            Task::Submit(id, body) => {
                self.results.push(body["formData"].clone());
                (id, json!({"resume": {"ready": true}}))
            }
            Task::LoadConversation(id) => (id, self.get_conversation()),
        };
        client.handle_head(id, 200, true);
        client.handle_bytes(id, body.to_string().as_bytes());
        client.handle_end(id);
    }
}

fn run_steps(steps: &[(usize, Step, Index)]) -> Browser {
    let mut browser = Browser::default();
    let mut tabs = [0, 1].map(|tab_index| browser.open_tab(tab_index));
    for (step_index, &(tab_index, step, pick)) in steps.iter().enumerate() {
        let tab = &mut tabs[tab_index];
        tab.driver.client.set_time(step_index as f64 * 1000.0);
        tab.driver.client.handle_timeout();
        match step {
            Step::Decide(is_approved) => _ = tab.driver.client.decide_call("k", is_approved),
            Step::Reload => *tab = browser.open_tab(tab_index),
            Step::Complete(_) if tab.tasks.is_empty() => {}
            Step::Complete(succeeds) => {
                let task = tab.tasks.remove(pick.index(tab.tasks.len()));
                browser.complete_task(tab, tab_index, task, succeeds);
            }
        }
        browser.drain(tab, tab_index);
    }
    browser
}

fn create_steps_strategy() -> impl Strategy<Value = Vec<(usize, Step, Index)>> {
    use Step::*;
    const STEPS: &[Step] = &[
        Decide(true),
        Decide(true),
        Decide(false),
        Reload,
        Complete(false),
        Complete(true),
        Complete(true),
        Complete(true),
        Complete(true),
    ];
    prop::collection::vec((0..2usize, select(STEPS), any::<Index>()), 1..60)
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn the_function_starts_at_most_once_and_the_agent_is_told_the_truth(steps in create_steps_strategy()) {
        let browser = run_steps(&steps);
        prop_assert!(browser.start_count <= 1 && browser.results.len() <= 1);
        for result in &browser.results {
            let is_rejection = result["result"]["approved"] == false;
            prop_assert_eq!(browser.start_count, usize::from(!is_rejection));
        }
    }
}

#[test]
fn the_random_steps_reach_a_result_a_rejection_and_an_unknown_outcome() {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::new(seeded(1));
    let mut results = String::new();
    for _ in 0..500 {
        let steps = create_steps_strategy()
            .new_tree(&mut runner)
            .unwrap()
            .current();
        results.extend(run_steps(&steps).results.iter().map(Value::to_string));
    }
    for expected in ["receipt", "user_rejected", "outcome is unknown"] {
        assert!(results.matches(expected).count() >= 20, "{expected}");
    }
}

//! Whatever the caller, the page and the server do, in whatever order, the client keeps its promises.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use sago_core::client::{CallId, Outgoing, Output, Page, PromiseId, RefreshId, RequestId};
use sago_core::event::{Event, TurnEvent, TurnId};
use sago_core::json::into_object;
use sago_core::model::Status;
use serde_json::json;

use crate::driver::{Driver, frame, seeded};

#[derive(Clone, Copy, Debug)]
enum Step {
    Send,
    SendInThread,
    Stop,
    ContinueByHand,
    Decide(bool),
    Destroy,
    SignOut,
    Chunk,
    Call,
    BareCall,
    Pause,
    Finish,
    /// Ends a request well: a stream closes, and a submit is ready.
    End,
    Refuse(u16),
    Break,
    /// The page answers one thing that it was asked.
    Page(bool),
    Wait,
}

const STEPS: [Step; 21] = {
    use Step::*;
    [
        Send,
        SendInThread,
        Stop,
        ContinueByHand,
        Decide(true),
        Decide(false),
        Destroy,
        SignOut,
        Chunk,
        Call,
        BareCall,
        Pause,
        Finish,
        End,
        Refuse(401),
        Refuse(409),
        Refuse(500),
        Break,
        Page(true),
        Page(false),
        Wait,
    ]
};

/// From an open stream to its resume. Steps drawn at random alone would seldom get that far.
const ROUND: [Step; 8] = {
    use Step::*;
    [
        Chunk,
        Call,
        Pause,
        End,
        Page(true),
        Page(true),
        End,
        Page(true),
    ]
};

#[derive(Debug)]
enum Question {
    Judge(CallId),
    Run(CallId),
    Gate(TurnId),
    Jwt(RefreshId),
}

struct World {
    driver: Driver,
    now: f64,
    requests: Vec<(RequestId, String)>,
    questions: Vec<Question>,
    promises: Vec<PromiseId>,
    turns: Vec<TurnId>,
    /// Turns that the caller has stopped, and how much was logged by then.
    stopped: Vec<(TurnId, usize)>,
}

impl World {
    fn new() -> Self {
        Self {
            driver: Driver::new(),
            now: 0.0,
            requests: Vec::new(),
            questions: Vec::new(),
            promises: Vec::new(),
            turns: Vec::new(),
            stopped: Vec::new(),
        }
    }

    fn began(&mut self, (turn, promise): (TurnId, PromiseId)) {
        if !self.turns.contains(&turn) {
            self.turns.push(turn);
        }
        self.promises.push(promise);
    }

    /// Takes up to `limit` outputs. Leaving some is how a listener that calls back in looks to the core.
    fn poll(&mut self, limit: usize) {
        for _ in 0..limit {
            let Some(output) = self.driver.client.poll() else {
                return;
            };
            match &output {
                Output::Fetch(id, request) => self.requests.push((*id, request.url.clone())),
                Output::Abort(id) => self.requests.retain(|(open, _)| open != id),
                Output::Judge(call, _) => self.questions.push(Question::Judge(*call)),
                Output::Run(call, _) => self.questions.push(Question::Run(*call)),
                Output::AwaitGate(turn, _) => self.questions.push(Question::Gate(*turn)),
                Output::RefreshJwt(id) => self.questions.push(Question::Jwt(*id)),
                _ => {}
            }
            self.driver.log.push(output);
        }
    }

    fn take(&mut self, step: Step, pick: Index) {
        let client = &mut self.driver.client;
        match step {
            Step::Send | Step::SendInThread => {
                let conversation_id = if let Step::Send = step { "" } else { "c1" }.into();
                let began = client.send(
                    Outgoing {
                        conversation_id,
                        ..Outgoing::default()
                    },
                    Page::default(),
                );
                self.began(began);
            }
            Step::ContinueByHand => {
                let began = client.continue_message("m1", Page::default());
                self.began(began);
            }
            Step::Stop => {
                self.promises.push(client.stop(None));
                assert!(!client.is_generating());
                self.poll(usize::MAX);
                let logged = self.driver.log.len();
                self.stopped
                    .extend(self.turns.iter().map(|turn| (*turn, logged)));
            }
            Step::Decide(approved) => self.promises.push(client.decide_call("k0", approved)),
            Step::Destroy => client.destroy(),
            Step::SignOut => client
                .configure(&into_object(json!({"userJwt": ""})))
                .unwrap(),
            Step::Wait => {
                self.now += 1000.0;
                client.set_time(self.now);
                client.handle_timeout();
            }
            Step::Page(_) if self.questions.is_empty() => {}
            Step::Page(yes) => match self.questions.remove(pick.index(self.questions.len())) {
                Question::Judge(call) => client.handle_judgement(call, !yes),
                Question::Run(call) => {
                    client.handle_outcome(call, if yes { Ok(None) } else { Err("no".into()) })
                }
                Question::Gate(turn) => client.handle_gate_open(turn, Page::default()),
                Question::Jwt(id) => client.handle_jwt(id, yes.then(|| "fresh".into())),
            },
            _ if self.requests.is_empty() => {}
            _ => self.serve(step, pick),
        }
    }

    fn serve(&mut self, step: Step, pick: Index) {
        let index = pick.index(self.requests.len());
        let (id, url) = self.requests[index].clone();
        let is_stream = url.ends_with("/messages") || url.ends_with("/continue");
        let client = &mut self.driver.client;
        let mut body = match step {
            Step::Chunk => json!({"content": "a"}),
            Step::Call => {
                json!({"type": "client_function", "function_name": "f", "id": format!("k{}", pick.index(2))})
            }
            Step::BareCall => json!({"type": "client_function", "function_name": "f"}),
            Step::Pause => {
                json!({"status": "WAITING_CLIENT", "waiting_tool_call_ids": ["k0", "k1"]})
            }
            Step::Finish => json!({"status": "DONE"}),
            _ => json!({"status": "stopping", "resume": {"ready": true}}),
        };
        match step {
            Step::Break => client.handle_failure(id, None),
            Step::Refuse(status) => {
                client.handle_head(id, status, true);
                client.handle_end(id);
            }
            _ if !is_stream || matches!(step, Step::End) => {
                client.handle_head(id, 200, true);
                client.handle_bytes(id, body.to_string().as_bytes());
                client.handle_end(id);
            }
            _ => {
                body["message_id"] = "m1".into();
                body["thread"] = json!({"id": "c1"});
                client.handle_head(id, 200, true);
                return client.handle_bytes(id, frame(body).as_bytes());
            }
        }
        self.requests.remove(index);
    }

    /// Stops what is open, and lets everything that is still under way come to its end.
    fn wind_down(&mut self, pick: Index) {
        self.take(Step::Stop, pick);
        while !(self.requests.is_empty() && self.questions.is_empty())
            || self.driver.client.next_deadline().is_some()
        {
            for step in [Step::Page(true), Step::End, Step::Wait] {
                self.take(step, pick);
                self.poll(usize::MAX);
            }
        }
    }
}

fn count(log: &[Output], matches: impl Fn(&Output) -> bool) -> usize {
    log.iter().filter(|output| matches(output)).count()
}

fn play(steps: &[(Step, Index, usize)]) -> World {
    let mut world = World::new();
    world.take(Step::Send, steps[0].1);
    for (step, pick, polls) in steps {
        world.poll(*polls);
        world.take(*step, *pick);
    }
    world.wind_down(steps[0].1);
    world
}

/// Rounds, with any steps between any two of theirs.
fn steps() -> impl Strategy<Value = Vec<(Step, Index, usize)>> {
    let polls = select([1, 2, usize::MAX, usize::MAX, usize::MAX].as_slice());
    let detour = prop::option::weighted(0.4, select(STEPS.as_slice()));
    prop::collection::vec((detour, any::<Index>(), polls), 1..60).prop_map(|draws| {
        let mut rounds = ROUND.into_iter().cycle();
        let step = |(detour, pick, polls): (Option<Step>, _, _)| {
            (detour.or_else(|| rounds.next()).unwrap(), pick, polls)
        };
        draws.into_iter().map(step).collect()
    })
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn every_promise_settles_once_and_a_stopped_turn_never_resumes(steps in steps()) {
        let world = play(&steps);
        let log = &world.driver.log;
        for promise in &world.promises {
            prop_assert_eq!(count(log, |output| matches!(output, Output::Settle(id, _) if id == promise)), 1);
        }
        for turn in &world.turns {
            let ends = count(log, |output| matches!(output, Output::Emit(Event::Turn(id, TurnEvent::Ended(_))) if id == turn));
            let completes = count(log, |output| matches!(output, Output::Emit(Event::Turn(id, TurnEvent::Complete(_))) if id == turn));
            prop_assert!(ends == 1 && completes <= 1);
        }
        // The calls of an answer that finished by itself go on.
        let finished = |turn: &TurnId| log.iter().any(|output| {
            matches!(output, Output::Emit(Event::Turn(id, TurnEvent::Ended(answer))) if id == turn && answer.status == Status::Done)
        });
        for (turn, since) in world.stopped.iter().filter(|(turn, _)| !finished(turn)) {
            let goes_on = |output: &Output| match output {
                Output::AwaitGate(id, _) => id == turn,
                Output::Emit(Event::Turn(id, event)) if id == turn => {
                    !matches!(event, TurnEvent::FunctionAnswered { .. } | TurnEvent::Stopped(_) | TurnEvent::Empty(_))
                }
                _ => false,
            };
            prop_assert_eq!(count(&log[*since..], goes_on), 0);
        }
        // The last stop took every turn, and the gates and results that followed it changed nothing.
        let continues = |log| count(log, |output| matches!(output, Output::Fetch(_, request) if request.url.ends_with("/continue")));
        prop_assert_eq!(continues(&log[world.stopped.last().unwrap().1..]), 0);
        for output in log {
            if let Output::Run(call, _) = output {
                prop_assert_eq!(count(log, |output| matches!(output, Output::Run(other, _) if other == call)), 1);
            }
        }
    }
}

#[test]
fn the_random_steps_do_reach_a_resume() {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::new(seeded(1));
    let resumes = (0..1000).filter(|_| {
        let world = play(&steps().new_tree(&mut runner).unwrap().current());
        count(&world.driver.log, |output| {
            matches!(output, Output::AwaitGate(..))
        }) > 0
    });
    assert!(resumes.count() >= 100);
}

use sago_ag_ui::{Event, Thread};
use serde_json::{Value, from_value, json};

fn create_delta(operation: &str, path: &str, value: Value) -> Event {
    let patch = json!([{ "op": operation, "path": path, "value": value }]);
    Event::state_delta(from_value(patch).unwrap())
}

fn create_diverged_thread() -> Thread {
    let mut thread = Thread::new(Vec::new(), json!({ "cart": ["a"], "total": 1 }));
    let failing = create_delta("add", "/basket/-", json!("b"));
    assert!(thread.apply_strict(&failing).is_err());
    thread
}

#[test]
fn patches_after_a_failed_one_are_skipped_until_a_snapshot() {
    let mut thread = create_diverged_thread();
    let set_total = create_delta("replace", "/total", json!(2));
    thread.apply_strict(&set_total).unwrap();
    assert_eq!(thread.state, json!({ "cart": ["a"], "total": 1 }));
    assert!(thread.is_state_stale());

    let snapshot = Event::state_snapshot(json!({ "total": 0 }));
    thread.apply_strict(&snapshot).unwrap();
    thread.apply_strict(&set_total).unwrap();
    assert_eq!(thread.state, json!({ "total": 2 }));
    assert!(!thread.is_state_stale());
}

#[test]
fn the_next_run_patches_the_stale_state_that_it_received() {
    let mut thread = create_diverged_thread();
    let set_total = create_delta("replace", "/total", json!(2));
    thread.apply_strict(&Event::run_started("t", "r")).unwrap();
    thread.apply_strict(&set_total).unwrap();
    assert_eq!(thread.state["total"], 2);
    assert!(thread.is_state_stale());

    thread.set_state(json!({}));
    assert!(!thread.is_state_stale());
}

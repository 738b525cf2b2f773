//! Follows shared state through a snapshot and two patches, the second of which does not apply.

use sago_ag_ui::{Event, Thread};
use serde_json::{from_value, json};

fn main() -> Result<(), serde_json::Error> {
    let add_tea = json!({ "op": "add", "path": "/cart/-", "value": "tea" });
    let drop_coupon = json!({ "op": "remove", "path": "/coupon" });
    let mut thread = Thread::default();
    for event in [
        Event::state_snapshot(json!({ "cart": [] })),
        Event::state_delta(from_value(json!([add_tea]))?),
        Event::state_delta(from_value(json!([add_tea, drop_coupon]))?),
    ] {
        match thread.apply(&event) {
            Ok(()) => println!("{}", thread.state),
            Err(warning) => println!("{}, since {warning}", thread.state),
        }
    }
    Ok(())
}

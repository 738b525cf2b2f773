//! Tabs of one browser that load, sign in and sign out in any order.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sago_core::client::Client;
use sago_core::config::Config;
use sago_core::json::into_object;
use sago_core::session::{StoredIds, active_thread, thread_record};
use serde_json::{Value, json};

/// The guest comes first. Each of the others is a different person.
fn get_identity(user_index: usize) -> Value {
    let (email, token, key) = [
        ("", "", ""),
        ("ann@shop.test", "", ""),
        ("bob@shop.test", "", ""),
        ("", "opaque", ""),
        ("", "", "key-1"),
        ("", "", "key-2"),
    ][user_index];
    json!({ "agUiUrl": "/agent", "userEmail": email, "userJwt": token, "headers": { "X-Api-Key": key } })
}

struct Browser {
    stored: StoredIds,
    id_count: usize,
}

impl Browser {
    fn new() -> Self {
        let stored = StoredIds {
            id: "id-0".into(),
            ..StoredIds::default()
        };
        Self {
            stored,
            id_count: 0,
        }
    }

    fn open_tab(&mut self, options: Value) -> Client {
        let mut client = Client::new(Config::new(&into_object(options)).unwrap());
        self.assign_id(&mut client);
        client
    }

    fn configure(&mut self, client: &mut Client, options: Value) {
        client.configure(&into_object(options)).unwrap();
        self.assign_id(client);
    }

    fn assign_id(&mut self, client: &mut Client) {
        if let Some(request) = client.take_id_request() {
            self.id_count += 1;
            self.stored
                .assign(&request, format!("id-{}", self.id_count));
            client.set_anonymous_id(self.stored.id.clone());
        }
    }
}

fn get_id(client: &Client) -> String {
    client.config().identity.anonymous_id.clone()
}

#[test]
fn guests_share_one_id_and_store_no_owner() {
    let mut browser = Browser::new();
    let tabs = [0, 0].map(|user| browser.open_tab(get_identity(user)));
    assert_eq!(tabs.each_ref().map(get_id), ["id-0", "id-0"]);
    assert_eq!(browser.stored.owners, "");
}

#[test]
fn a_signed_out_page_sets_the_id_and_conversation_aside_and_another_person_revokes_them() {
    let mut browser = Browser::new();
    let ann_id = get_id(&browser.open_tab(get_identity(1)));
    browser.stored.thread = thread_record(Some("c1"), Some(0), None);
    let get_thread =
        |browser: &Browser| active_thread(&browser.stored.thread, &browser.stored.id, 0.0, 1.0);

    let mut tab = browser.open_tab(get_identity(0));
    assert_ne!(get_id(&tab), ann_id);
    assert_eq!(get_thread(&browser), None);
    browser.configure(&mut tab, get_identity(1));
    assert_eq!(get_id(&tab), ann_id);
    assert_eq!(get_thread(&browser).as_deref(), Some("c1"));

    browser.open_tab(get_identity(2));
    assert!(browser.stored.is_revoked(&ann_id));
    assert!(!browser.stored.owners.contains(&ann_id) && !browser.stored.thread.contains("c1"));
}

#[test]
fn a_tab_that_sees_a_revocation_before_the_replacement_id_does_not_reuse_the_revoked_one() {
    let mut browser = Browser::new();
    let mut stale_tab = browser.open_tab(get_identity(1));
    let ann_id = get_id(&stale_tab);
    browser.open_tab(get_identity(2));
    browser.stored.id.clone_from(&ann_id);
    stale_tab.handle_stored_ids(&browser.stored);
    browser.assign_id(&mut stale_tab);
    assert_ne!(get_id(&stale_tab), ann_id);
}

#[test]
fn another_person_does_not_take_over_the_guest_id_that_a_hidden_user_may_have_used() {
    let mut browser = Browser::new();
    browser.open_tab(get_identity(1));
    let guest_id = get_id(&browser.open_tab(get_identity(0)));
    assert_ne!(get_id(&browser.open_tab(get_identity(2))), guest_id);
}

#[test]
fn a_user_of_another_backend_revokes_nothing() {
    let mut browser = Browser::new();
    let ann_id = get_id(&browser.open_tab(get_identity(1)));
    browser.open_tab(json!({ "baseUrl": "/chat", "userEmail": "bob@shop.test" }));
    assert_eq!(get_id(&browser.open_tab(get_identity(1))), ann_id);
}

#[test]
fn a_header_that_is_no_credential_or_is_renewed_beside_an_email_keeps_the_id() {
    let mut browser = Browser::new();
    let create_options = |value: &str| json!({ "agUiUrl": "/agent", "headers": { "X-CSRF-Token": value, "X-User-Locale": value, "X-Api-Key": "k" } });
    let mut tab = browser.open_tab(create_options("1"));
    browser.configure(&mut tab, create_options("2"));
    browser.configure(&mut tab, json!({ "userEmail": "ann@shop.test" }));
    browser.configure(&mut tab, json!({ "headers": { "X-Api-Key": "renewed" } }));
    assert_eq!(get_id(&tab), "id-0");
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Load(usize),
    Configure(usize),
    Send,
    /// The tab hears of other tabs' changes, which may happen late or never.
    CheckStoredIds,
}

fn create_step_strategy() -> impl Strategy<Value = (usize, Step)> {
    let step = prop_oneof![
        (0..6usize).prop_map(Step::Load),
        (0..6usize).prop_map(Step::Configure),
        Just(Step::Send),
        Just(Step::CheckStoredIds),
    ];
    (0..3usize, step)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(0x5a60),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_id_that_a_user_has_had_is_never_assigned_to_anyone_else(
        steps in prop::collection::vec(create_step_strategy(), 1..40),
    ) {
        let mut browser = Browser::new();
        let mut tabs = [0, 0, 0].map(|user| (user, browser.open_tab(get_identity(user))));
        let mut user_by_id = HashMap::new();
        for (tab_index, step) in steps {
            let (user, client) = &mut tabs[tab_index];
            match step {
                Step::Load(next) => (*user, *client) = (next, browser.open_tab(get_identity(next))),
                Step::Configure(next) if next != *user => {
                    *user = next;
                    browser.configure(client, get_identity(next));
                }
                Step::CheckStoredIds => {
                    let is_revoked = browser.stored.is_revoked(&get_id(client));
                    client.handle_stored_ids(&browser.stored);
                    browser.assign_id(client);
                    // A header stays with the page that set it.
                    *user = if is_revoked && *user < 4 { 0 } else { *user };
                }
                Step::Send => {
                    client.send(Default::default(), Default::default());
                    continue;
                }
                _ => continue,
            }
            let id = get_id(client);
            prop_assert!(!browser.stored.is_revoked(&id));
            prop_assert_eq!(user_by_id.get(&id).unwrap_or(user), &*user);
            if *user != 0 {
                user_by_id.insert(id, *user);
            }
        }
    }
}

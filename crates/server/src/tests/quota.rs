use super::open_app;
use crate::app::App;
use crate::error::Result;
use crate::handoff::ASK_FOR_PERSON;

/// No test runs the agents, so their URL is never requested.
const CONFIG: &str = "
    agents = [
        { id = 'model', kind = 'ag-ui', url = 'https://agent.invalid' },
        { id = 'no-tickets', kind = 'ag-ui', url = 'https://agent.invalid', tickets = false },
        { id = 'search', kind = 'search' },
    ]
    limits = { model_turns_per_day = 2, model_turns_per_address = 1 }";

/// Returns the id of the agent that answers `question`.
async fn spend_turn(
    app: &App,
    agent_id: &'static str,
    address: &str,
    question: &'static str,
) -> Result<String> {
    let address = address.parse().unwrap();
    let spent = app.turns.transact(move |turns, db| {
        let agent = turns.config.get_agent(Some(agent_id))?;
        let agent = turns
            .quota
            .spend_turn(&turns.config, db, agent, address, question)?;
        Ok(agent.id.clone())
    });
    spent.await
}

#[tokio::test]
async fn an_address_gets_only_its_share_of_the_daily_quota() {
    let (app, _directory) = open_app(CONFIG);
    for (address, expected_error) in [
        ("192.0.2.1", None),
        ("192.0.2.1", Some("daily_limit")),
        // The rejected turn did not count towards the site's quota.
        ("192.0.2.2", None),
        ("192.0.2.3", Some("daily_limit")),
    ] {
        let error = spend_turn(&app, "model", address, "Hi").await.err();
        assert_eq!(error.map(|error| error.code), expected_error, "{address}");
    }
}

#[tokio::test]
async fn addresses_in_one_ipv6_prefix_have_one_share() {
    let (app, _directory) = open_app(CONFIG);
    for (address, is_accepted) in [
        ("2001:db8::1", true),
        ("2001:db8::2", false),
        ("2001:db8:0:1::1", true),
    ] {
        let result = spend_turn(&app, "model", address, "Hi").await;
        assert_eq!(result.is_ok(), is_accepted, "{address}");
    }
}

#[tokio::test]
async fn an_agent_without_a_model_is_not_metered() {
    let (app, _directory) = open_app(CONFIG);
    for agent_id in ["search", "model", "search"] {
        let result = spend_turn(&app, agent_id, "192.0.2.1", "Hi").await;
        assert_eq!(result.unwrap(), agent_id);
    }
}

#[tokio::test]
async fn past_the_quota_a_request_for_a_person_goes_to_the_handoff_agent() {
    let (app, _directory) = open_app(CONFIG);
    let request_person = |agent_id| spend_turn(&app, agent_id, "192.0.2.1", ASK_FOR_PERSON);
    assert_eq!(request_person("model").await.unwrap(), "model");
    assert_eq!(request_person("model").await.unwrap(), "sago:handoff");
    let error = request_person("no-tickets").await.unwrap_err();
    assert!(error.message.ends_with("come back tomorrow."), "{error:?}");
}

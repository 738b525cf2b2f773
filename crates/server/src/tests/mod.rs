//! Tests of the services' rules, on a real database and without HTTP.

mod forms;
mod quota;
mod tickets;
mod turns;

use tempfile::TempDir;

use crate::app::App;
use crate::guard::Caller;
use crate::widget::Widget;

const BASE_URL: &str = "https://chat.example";

/// Opens the services with `config_toml`. Dropping the `TempDir` deletes their data.
fn open_app(config_toml: &str) -> (App, TempDir) {
    let directory = TempDir::new().unwrap();
    let config = toml::from_str(config_toml).unwrap();
    let app = App::open(config, directory.path(), None, Widget::Embedded, BASE_URL);
    (app.unwrap(), directory)
}

fn create_caller() -> Caller {
    Caller {
        address: [192, 0, 2, 1].into(),
        base_url: BASE_URL.into(),
    }
}

//! Prints the complete JSON Schema.

fn main() {
    println!("{:#}", sago_ag_ui::schema::complete());
}

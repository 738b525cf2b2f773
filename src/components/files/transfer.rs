//! The contents of a drop or a paste. `DataTransfer.files` lists a directory as a file that cannot be read.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, File};

#[wasm_bindgen]
extern "C" {
    type Transfer;
    type Item;
    type Entry;

    #[wasm_bindgen(method, getter)]
    fn items(this: &Transfer) -> JsValue;

    #[wasm_bindgen(method, js_name = getAsFile)]
    fn get_as_file(this: &Item) -> Option<File>;

    #[wasm_bindgen(method, js_name = webkitGetAsEntry)]
    fn get_as_entry(this: &Item) -> Option<Entry>;

    #[wasm_bindgen(method, getter, js_name = isDirectory)]
    fn is_directory(this: &Entry) -> bool;
}

/// Returns the files, and the names of the directories. Call it while the event is being dispatched.
pub(super) fn split_directories(data: &DataTransfer) -> (Vec<File>, Vec<String>) {
    let (mut files, mut directory_names) = (Vec::new(), Vec::new());
    for item in Array::from(&data.unchecked_ref::<Transfer>().items()) {
        let item: Item = item.unchecked_into();
        let Some(file) = item.get_as_file() else {
            continue;
        };
        match item.get_as_entry().is_some_and(|it| it.is_directory()) {
            true => directory_names.push(file.name()),
            false => files.push(file),
        }
    }
    (files, directory_names)
}

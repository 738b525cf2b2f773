//! Files that a visitor has picked, pasted or dropped, and not yet sent.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use leptos::prelude::*;
use sago_core::model::{Attachment, Upload};
use sago_core::transcript::{FileRefusal, MAX_FILE_BYTES, MAX_FILES, check_file, is_previewable};
use web_sys::{File, Url};

use super::Host;

/// A file, with an address for its preview that lasts as long as it does.
#[derive(Clone)]
pub struct Picked {
    /// Tells apart two files of one name.
    pub serial: u32,
    file: File,
    url: Rc<ObjectUrl>,
}

struct ObjectUrl(String);

impl Drop for ObjectUrl {
    fn drop(&mut self) {
        _ = Url::revoke_object_url(&self.0);
    }
}

impl From<Picked> for File {
    fn from(picked: Picked) -> Self {
        picked.file
    }
}

impl Picked {
    pub fn upload(&self) -> Upload {
        Upload::new(self.file.clone())
    }

    pub(super) fn url(&self) -> &str {
        &self.url.0
    }

    pub fn preview(&self) -> Attachment {
        let content_type = self.file.type_();
        Attachment {
            id: String::new(),
            name: self.file.name(),
            file_size: Some(self.file.size() as u64),
            url: Some(self.url.0.clone()),
            is_safe_image: is_previewable(&content_type),
            content_type: Some(content_type),
        }
    }
}

impl From<File> for Picked {
    fn from(file: File) -> Self {
        // Opened in a tab, an SVG or HTML blob would run with the page's origin.
        let content_type = Some(file.type_()).filter(|own| is_previewable(own));
        let inert = content_type
            .as_deref()
            .unwrap_or("application/octet-stream");
        let blob = file.slice_with_f64_and_f64_and_content_type(0.0, file.size(), inert);
        let url = blob.and_then(|blob| Url::create_object_url_with_blob(&blob));
        Self {
            serial: 0,
            url: Rc::new(ObjectUrl(url.unwrap_or_default())),
            file,
        }
    }
}

/// A view that reads the list or the refusal runs again when either changes.
#[derive(Clone)]
pub struct PickedFiles(Rc<Shared>);

struct Shared {
    host: Host,
    checks_types: bool,
    list: RefCell<Vec<Picked>>,
    refusal: RefCell<String>,
    last_serial: Cell<u32>,
    changed: ArcTrigger,
}

impl PickedFiles {
    pub fn new(host: Host, checks_types: bool) -> Self {
        Self(Rc::new(Shared {
            host,
            checks_types,
            list: RefCell::default(),
            refusal: RefCell::default(),
            last_serial: Cell::default(),
            changed: ArcTrigger::new(),
        }))
    }

    pub fn list(&self) -> Vec<Picked> {
        self.0.changed.track();
        self.0.list.borrow().clone()
    }

    /// Why files of the last batch were left out, or `""`.
    pub fn refusal(&self) -> String {
        self.0.changed.track();
        self.0.refusal.borrow().clone()
    }

    /// Takes each file that passes. With none, it only clears the refusal.
    pub fn add(&self, files: Vec<File>) {
        self.add_transferred(files, &[]);
    }

    /// As [`add`](Self::add), for a drop or a paste that also held directories with these names.
    pub fn add_transferred(&self, files: Vec<File>, directory_names: &[String]) {
        let shared = &self.0;
        let mut refusals: Vec<String> = Vec::new();
        for name in directory_names {
            refusals.push(self.explain(FileRefusal::Directory, name));
        }
        for file in files {
            let content_type = shared.checks_types.then(|| file.type_());
            let attached = shared.list.borrow().len();
            match check_file(attached, content_type.as_deref(), file.size() as u64) {
                Ok(()) => self.push(file),
                Err(refusal) => {
                    refusals.push(self.explain(refusal, &file.name()));
                    if refusal == FileRefusal::TooMany {
                        break;
                    }
                }
            }
        }
        shared.refusal.replace(refusals.join(" "));
        shared.changed.notify();
    }

    pub fn remove(&self, serial: u32) {
        self.0
            .list
            .borrow_mut()
            .retain(|picked| picked.serial != serial);
        self.add(Vec::new());
    }

    pub fn take(&self) -> Vec<Picked> {
        self.0.refusal.take();
        self.0.changed.notify();
        self.0.list.take()
    }

    /// Adds a file with no checks, such as one that was picked before.
    pub fn push(&self, file: File) {
        let shared = &self.0;
        shared.last_serial.update(|serial| serial + 1);
        let serial = shared.last_serial.get();
        shared.list.borrow_mut().push(Picked {
            serial,
            ..file.into()
        });
        shared.changed.notify();
    }

    fn explain(&self, refusal: FileRefusal, name: &str) -> String {
        let (key, max) = match refusal {
            FileRefusal::TooMany => ("tooManyFiles", MAX_FILES.to_string()),
            FileRefusal::WrongType => ("invalidFileType", String::new()),
            FileRefusal::Directory => ("directoryRejected", String::new()),
            FileRefusal::TooLarge => ("fileTooLarge", self.0.host.size(MAX_FILE_BYTES as f64)),
        };
        self.0
            .host
            .label(key)
            .replace("{max}", &max)
            .replace("{name}", name)
    }
}

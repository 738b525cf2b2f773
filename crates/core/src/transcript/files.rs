//! Which files a visitor may attach.

pub const MAX_FILES: usize = 5;
pub const MAX_FILE_BYTES: u64 = 10 << 20;

const IMAGES: [&str; 6] = ["jpeg", "png", "gif", "webp", "bmp", "tiff"];
/// The `application/` subtypes that browsers report for programs and installers.
const EXECUTABLES: [&str; 8] = [
    "x-msdownload",
    "x-msdos-program",
    "x-ms-dos-executable",
    "vnd.microsoft.portable-executable",
    "x-msi",
    "x-executable",
    "x-apple-diskimage",
    "vnd.android.package-archive",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRefusal {
    TooMany,
    WrongType,
    TooLarge,
    Directory,
}

/// Checks one more file beside `attached` others. Given a `content_type`, it rejects executables.
pub fn check_file(
    attached: usize,
    content_type: Option<&str>,
    bytes: u64,
) -> Result<(), FileRefusal> {
    if attached >= MAX_FILES {
        Err(FileRefusal::TooMany)
    } else if content_type.is_some_and(is_executable) {
        Err(FileRefusal::WrongType)
    } else if bytes > MAX_FILE_BYTES {
        Err(FileRefusal::TooLarge)
    } else {
        Ok(())
    }
}

/// Whether a file that was just picked may be shown as an image. SVG may not.
pub fn is_previewable(content_type: &str) -> bool {
    let subtype = content_type.strip_prefix("image/");
    subtype.is_some_and(|subtype| IMAGES.contains(&subtype))
}

fn is_executable(content_type: &str) -> bool {
    let subtype = content_type.strip_prefix("application/");
    subtype.is_some_and(|subtype| EXECUTABLES.contains(&subtype))
}

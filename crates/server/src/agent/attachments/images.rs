//! Images as an agent gets them: upright, without metadata, and within a provider's size limits.
//!
//! An image is decoded and encoded again, since a list of metadata to remove is never complete:
//! Exif, XMP, comments, thumbnails and trailing data can each hold a location.

use std::io::Cursor;
use std::sync::LazyLock;

use base64::prelude::*;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, RgbImage};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use ring::digest::{SHA256, digest};
use sago_ag_ui::Source;
use tokio::sync::Semaphore;

#[derive(Clone, Copy)]
pub struct Limits {
    /// How many images an input may have. The latest count first.
    pub count: usize,
    max_side: u32,
    max_bytes: usize,
}

/// Mistral accepts 8 images in a request, and Gemini a request of 20 MB, base64 included.
pub const MODEL_LIMITS: Limits = Limits {
    count: 8,
    max_side: 2000,
    max_bytes: 1536 << 10,
};
pub const UPSTREAM_LIMITS: Limits = Limits {
    count: 20,
    max_side: 8192,
    max_bytes: 10 << 20,
};

const MAX_DECODED_BYTES: u64 = 256 << 20;
const CACHE_BYTES: u64 = 32 << 20;
const JPEG_QUALITY: u8 = 85;

/// Bounds the memory and the processor time that decoding takes from other requests.
static DECODER_PERMITS: Semaphore = Semaphore::const_new(2);
/// Every turn of a conversation sends its images again.
static CACHE: LazyLock<Cache<CacheKey, Option<Source>, Base64Weighter>> =
    LazyLock::new(|| Cache::with_weighter(32, CACHE_BYTES, Base64Weighter));

/// The SHA-256 of the original, and `max_bytes`.
type CacheKey = (Vec<u8>, usize);

#[derive(Clone)]
struct Base64Weighter;

impl Weighter<CacheKey, Option<Source>> for Base64Weighter {
    fn weight(&self, _: &CacheKey, source: &Option<Source>) -> u64 {
        const ENTRY_OVERHEAD: u64 = 256;
        match source {
            Some(Source::Data { value, .. }) => ENTRY_OVERHEAD + value.len() as u64,
            _ => ENTRY_OVERHEAD,
        }
    }
}

/// Whether `bytes` start like an image, whatever type the client stated. This includes HEIC, AVIF
/// and JPEG XL, which have no decoder here and so are withheld.
pub fn has_image_signature(bytes: &[u8]) -> bool {
    match bytes {
        [_, _, _, _, b'f', b't', b'y', b'p', brand @ ..] => {
            [b"hei", b"hev", b"mif", b"msf", b"avi"]
                .iter()
                .any(|prefix| brand.starts_with(*prefix))
        }
        [0, 0, 0, 12, b'J', b'X', b'L', ..] => true,
        // A signature such as `BM` or `P1` can also start a text file.
        _ => image::guess_format(bytes).is_ok() && crate::text::decode(bytes).is_none(),
    }
}

/// `None` if the image cannot be decoded within `MAX_DECODED_BYTES`.
pub async fn sanitize_image(bytes: Vec<u8>, limits: Limits) -> Option<Source> {
    let key = (digest(&SHA256, &bytes).as_ref().to_vec(), limits.max_bytes);
    if let Some(source) = CACHE.get(&key) {
        return source;
    }
    let permit = DECODER_PERMITS.acquire().await.ok()?;
    let task = tokio::task::spawn_blocking(move || {
        let _permit = permit;
        let source = convert_image(bytes, limits)
            .ok()
            .map(|(format, bytes)| Source::Data {
                value: BASE64_STANDARD.encode(bytes),
                mime_type: format.to_mime_type().into(),
            });
        CACHE.insert(key, source.clone());
        source
    });
    task.await.ok()?
}

fn convert_image(bytes: Vec<u8>, limits: Limits) -> ImageResult<(ImageFormat, Vec<u8>)> {
    let format = image::guess_format(&bytes)?;
    let mut memory = image::Limits::default();
    memory.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(&bytes), format);
    reader.limits(memory.clone());
    let mut decoder = reader.into_decoder()?;
    memory.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;

    let is_small = bytes.len() <= limits.max_bytes;
    if get_longer_side(&image) > limits.max_side {
        image = image.thumbnail(limits.max_side, limits.max_side);
    } else if is_small && format == ImageFormat::Png && has_only_pixel_chunks(&bytes) {
        return Ok((format, bytes));
    }
    image.apply_orientation(orientation);

    // Screenshots and drawings stay lossless where they fit.
    if is_small && format != ImageFormat::Jpeg {
        let mut png = Cursor::new(Vec::new());
        if image.write_to(&mut png, ImageFormat::Png).is_ok()
            && png.get_ref().len() <= limits.max_bytes
        {
            return Ok((ImageFormat::Png, png.into_inner()));
        }
    }
    let mut image = DynamicImage::from(remove_alpha(image));
    loop {
        let mut jpeg = Vec::new();
        image.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY))?;
        if jpeg.len() <= limits.max_bytes {
            return Ok((ImageFormat::Jpeg, jpeg));
        }
        let side = get_longer_side(&image) * 2 / 3;
        image = image.thumbnail(side, side);
    }
}

fn get_longer_side(image: &DynamicImage) -> u32 {
    image.width().max(image.height())
}

/// Whether a PNG has no chunk that can hold metadata, and no data after its end.
fn has_only_pixel_chunks(png: &[u8]) -> bool {
    const SIGNATURE_BYTES: usize = 8;
    const CRC_BYTES: usize = 4;
    let mut rest = png.get(SIGNATURE_BYTES..);
    while let Some(&[a, b, c, d, ref chunk @ ..]) = rest {
        let Some((kind, data)) = chunk.split_first_chunk::<4>() else {
            break;
        };
        rest = data.get(u32::from_be_bytes([a, b, c, d]) as usize + CRC_BYTES..);
        match kind {
            b"IEND" => return data.len() == CRC_BYTES,
            b"IHDR" | b"PLTE" | b"tRNS" | b"IDAT" | b"sRGB" | b"gAMA" | b"pHYs" => {}
            _ => break,
        }
    }
    false
}

/// Composites onto white. Dropping the channel would show black text on a black background.
fn remove_alpha(image: DynamicImage) -> RgbImage {
    if !image.has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image[(x, y)].0.map(u16::from);
        let blend = |channel: u16| (255 - (255 - channel) * alpha / 255) as u8;
        [red, green, blue].map(blend).into()
    })
}

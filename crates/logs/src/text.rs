//! From the bytes of a file to its text.

use std::io::{BufRead, Read};

use encoding_rs::{Encoding, UTF_8};

use crate::error::{LogError, MAX_BYTES};

/// How a zip archive begins.
pub(crate) const ZIP: [u8; 4] = *b"PK\x03\x04";

/// The text in `bytes`: plain, gzip or zstd, in UTF-8 or with a byte order mark. Without the
/// feature `zstd`, that compression is refused.
pub fn decode(mut bytes: impl BufRead) -> Result<String, LogError> {
    let reader: Box<dyn Read> = match bytes.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(bytes)),
        // Parallel compressors begin with a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            #[cfg(not(feature = "zstd"))]
            return Err(LogError::Unsupported("zstd compression in this build".into()));
            #[cfg(feature = "zstd")]
            Box::new(zstd::Decoder::with_buffer(bytes)?)
        }
        start if start.starts_with(&ZIP) => {
            return Err(LogError::Unsupported(
                "a zip archive that is not a file of its own".into(),
            ));
        }
        _ => Box::new(bytes),
    };
    let mut bytes = Vec::with_capacity(1 << 17);
    if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(LogError::TooLarge);
    }
    let is_marked = Encoding::for_bom(&bytes).is_some();
    let convert = |bytes: &[u8]| UTF_8.decode(bytes).0.into_owned();
    Ok(match is_marked {
        true => convert(&bytes),
        false => String::from_utf8(bytes).unwrap_or_else(|broken| convert(broken.as_bytes())),
    })
}

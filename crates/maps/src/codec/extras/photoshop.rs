//! What Photoshop leaves in the JPEG and TIFF files that it saves, after Adobe's "Photoshop File Formats Specification".

use super::{Extra, Role};
use crate::codec::bytes::Bytes;
use crate::codec::psd::resources;

const IPTC: usize = 1028;
const PATHS: std::ops::RangeInclusive<usize> = 2000..=2997;

/// Image resources. Most are the state of dialogs and a thumbnail, which every file has and nobody misses.
pub(super) fn settings(section: &[u8]) -> Extra {
    let made_by_a_person = |(id, data)| match id {
        IPTC => Some(iptc(data)).filter(|extra| extra.role == Role::Content),
        _ => PATHS.contains(&id).then(|| Extra::named("Photoshop's paths")),
    };
    let content = resources(section).find_map(made_by_a_person);
    content.unwrap_or(Extra::named("Photoshop's settings").with_role(Role::Hint))
}

/// IPTC data sets, which say nothing if they only give their version and character set.
pub(super) fn iptc(data: &[u8]) -> Extra {
    const MARKER: u8 = 0x1C;
    const APPLICATION_RECORD: u8 = 2;
    let extra = Extra::named("the IPTC caption and credits");
    let mut bytes = Bytes::big_endian(data);
    while let Some(&[MARKER, record, data_set]) = bytes.take(3) {
        let is_filled = bytes.counted(2).is_none_or(|value| !value.trim_ascii().is_empty());
        if record == APPLICATION_RECORD && data_set != 0 && is_filled {
            return extra;
        }
    }
    extra.with_role(Role::Hint)
}

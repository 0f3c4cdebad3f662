//! Reads inputs, and the members of those that are zip archives, one at a time.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;
use std::io::{self, Read, Seek};

use zip::ZipArchive;

use super::Entry;
use crate::limits;

pub trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

/// Files on a disk, or in a browser.
pub trait Source {
    fn open(&self, input: usize) -> io::Result<Box<dyn Stream>>;
}

#[derive(Debug, thiserror::Error)]
pub enum Unshelved {
    #[error("It cannot be read: {0}.")]
    Io(#[from] io::Error),
    #[error("The archive is damaged or was cut short ({0}). Download it again.")]
    Damaged(#[from] zip::result::ZipError),
    #[error("The archive unpacks to more than the limit of {} GB. Collect one resource group at a time.", limits::UNPACKED_BYTES >> 30)]
    UnpacksTooLarge,
    #[error("The archive holds more than {} files.", crate::words::number(limits::SURVEYED_FILES as f64))]
    TooManyMembers,
    #[error("It is larger than the limit of {} MB for one reply, or than its archive says.", limits::REPLY_BYTES >> 20)]
    TooLarge,
}

/// It keeps each archive's table of contents, so that reading a member does not read that again.
pub struct Shelf<'a> {
    source: &'a dyn Source,
    archives: HashMap<usize, ZipArchive<Box<dyn Stream>>>,
}

impl<'a> Shelf<'a> {
    pub fn new(source: &'a dyn Source) -> Self {
        Self { source, archives: HashMap::new() }
    }

    fn archive(&mut self, input: usize) -> Result<&mut ZipArchive<Box<dyn Stream>>, Unshelved> {
        Ok(match self.archives.entry(input) {
            Slot::Occupied(known) => known.into_mut(),
            Slot::Vacant(slot) => slot.insert(ZipArchive::new(self.source.open(input)?)?),
        })
    }

    /// The files in an archive, each with its path there. Nothing is unpacked to learn that it is too large.
    pub(super) fn members(&mut self, archive: &Entry) -> Result<Vec<(Entry, String)>, Unshelved> {
        let contents = self.archive(archive.input)?;
        if contents.len() > limits::SURVEYED_FILES {
            return Err(Unshelved::TooManyMembers);
        }
        let (mut members, mut unpacked) = (Vec::new(), 0_u64);
        for index in 0..contents.len() {
            let member = contents.by_index_data(index)?;
            unpacked = unpacked.saturating_add(member.size());
            if unpacked > limits::UNPACKED_BYTES {
                return Err(Unshelved::UnpacksTooLarge);
            }
            let path = crate::source::files::join("", &String::from_utf8_lossy(member.name_raw()));
            // A Mac adds these to each archive that it makes.
            if member.is_file() && !path.starts_with("__MACOSX/") && !path.ends_with(".DS_Store") {
                let name = format!("{}/{path}", archive.name);
                members.push((Entry { input: archive.input, member: Some(index), name }, path));
            }
        }
        Ok(members)
    }

    /// Its first `most` bytes.
    pub(super) fn head(&mut self, entry: &Entry, most: u64) -> Result<Vec<u8>, Unshelved> {
        let mut bytes = Vec::new();
        match entry.member {
            None => self.source.open(entry.input)?.take(most).read_to_end(&mut bytes)?,
            Some(index) => self.archive(entry.input)?.by_index(index)?.take(most).read_to_end(&mut bytes)?,
        };
        Ok(bytes)
    }

    pub(super) fn whole(&mut self, entry: &Entry) -> Result<Vec<u8>, Unshelved> {
        let size = match entry.member {
            None => self.source.open(entry.input)?.seek(io::SeekFrom::End(0))?,
            Some(index) => self.archive(entry.input)?.by_index_data(index)?.size(),
        };
        if size > limits::REPLY_BYTES {
            return Err(Unshelved::TooLarge);
        }
        // An archive may understate a member's size, to get past the limit on their sum.
        let bytes = self.head(entry, size + 1)?;
        if bytes.len() as u64 > size { Err(Unshelved::TooLarge) } else { Ok(bytes) }
    }
}

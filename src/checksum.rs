//! The CRC-32 of zip and PNG. Links depend on it.

use crc::{CRC_32_ISO_HDLC, Crc};

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

pub fn of(bytes: &[u8]) -> u32 {
    CRC.checksum(bytes)
}

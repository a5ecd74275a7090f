//! Files of captured traffic: pcap, pcapng and `.dislog`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use pcap_file::pcap::{PcapHeader, PcapPacket, PcapParser, PcapWriter};
use pcap_file::pcapng::PcapNgParser;
use pcap_file::pcapng::blocks::Block;
use pcap_file::{DataLink, Endianness};

use super::decode::{is_dis, stated_length};
use super::packets::{Assembly, frame, ip_packet};
use super::socket::USUAL_PORT;
use super::{Decoder, Encoder, Version, dislog};
use crate::exercise::{Identifier, Oddities, Stamped};

/// A capture whose clock reads less than this, in 1973, did not know the date.
const FIRST_DATE: Duration = Duration::from_secs(100_000_000);
const CUT_SHORT: &str = "damaged or unfinished ends of the file";

/// The kinds of capture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureFormat {
    /// That of tcpdump.
    Pcap,
    /// That of Wireshark.
    PcapNg,
    /// The plain text of Open-DIS.
    DisLog,
}

impl CaptureFormat {
    /// Tells it from a file's contents.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes.first_chunk()? {
            [0xa1, 0xb2, 0xc3, 0xd4] | [0xd4, 0xc3, 0xb2, 0xa1] => Some(Self::Pcap),
            [0xa1, 0xb2, 0x3c, 0x4d] | [0x4d, 0x3c, 0xb2, 0xa1] => Some(Self::Pcap),
            b"\n\r\r\n" if matches!(bytes.get(8), Some(0x1a | 0x4d)) => Some(Self::PcapNg),
            _ => dislog::recognizes(bytes).then_some(Self::DisLog),
        }
    }

    /// What people call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pcap => "DIS in pcap",
            Self::PcapNg => "DIS in pcapng",
            Self::DisLog => "DIS log",
        }
    }
}

/// Why a capture cannot be read at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CaptureError(String);

/// The DIS traffic in a file.
#[derive(Debug, Default)]
pub struct Capture {
    /// In order of arrival.
    pub messages: Vec<Stamped>,
    /// How long after the start of 1970 their clock read zero, if the file has dates.
    pub start: Option<Duration>,
    /// The exercises that entities came from.
    pub exercises: BTreeSet<u8>,
    /// What could not be used.
    pub oddities: Oddities,
    /// The first line of a log that could not be read.
    pub first_bad_line: Option<usize>,
}

struct Reader {
    capture: Capture,
    decoder: Decoder,
    assembly: Assembly,
    zero: Option<Duration>,
    unknown_link: Option<DataLink>,
}

impl Capture {
    /// Reads one exercise or all, from datagrams to any port.
    pub fn read(
        format: CaptureFormat,
        bytes: &[u8],
        only_exercise: Option<u8>,
    ) -> Result<Self, CaptureError> {
        let mut reader = Reader {
            capture: Self::default(),
            decoder: Decoder::new(only_exercise),
            assembly: Assembly::default(),
            zero: None,
            unknown_link: None,
        };
        match format {
            CaptureFormat::Pcap => reader.read_pcap(bytes)?,
            CaptureFormat::PcapNg => reader.read_pcapng(bytes)?,
            CaptureFormat::DisLog => reader.read_log(&String::from_utf8_lossy(bytes)),
        }
        let Reader { capture, decoder, zero, unknown_link, .. } = reader;
        if let Some(link) = unknown_link.filter(|_| capture.messages.is_empty()) {
            return Err(CaptureError(format!(
                "its frames are of the link type {}; capture on Ethernet, loopback or `any`",
                u32::from(link)
            )));
        }
        Ok(Self {
            start: zero.filter(|zero| !zero.is_zero()),
            exercises: decoder.exercises().clone(),
            oddities: capture.oddities.clone().and(decoder.oddities()),
            ..capture
        })
    }
}

fn bad_header(error: impl std::fmt::Display) -> CaptureError {
    CaptureError(format!("its header is damaged ({error}); copy it again from its source"))
}

impl Reader {
    fn read_pcap(&mut self, bytes: &[u8]) -> Result<(), CaptureError> {
        let (mut rest, parser) = PcapParser::new(bytes).map_err(bad_header)?;
        let header = parser.header();
        while let Ok((after, packet)) = parser.next_raw_packet(rest) {
            rest = after;
            match packet.try_into_pcap_packet(header.ts_resolution, u32::MAX) {
                Ok(packet) => self.take_frame(header.datalink, packet.timestamp(), packet.data()),
                Err(_) => self.capture.oddities.count("damaged packets"),
            }
        }
        self.capture.oddities.add(CUT_SHORT, (!rest.is_empty()).into());
        Ok(())
    }

    fn read_pcapng(&mut self, bytes: &[u8]) -> Result<(), CaptureError> {
        let (mut rest, mut parser) = PcapNgParser::new(bytes).map_err(bad_header)?;
        while let Ok((after, block)) = parser.next_raw_block(rest) {
            rest = after;
            let (interface, time, frame) = match block.try_into_block(parser.state()) {
                Ok(Block::EnhancedPacket(it)) => (it.interface_id, it.timestamp, it.data),
                Ok(Block::Packet(it)) => (it.interface_id.into(), it.timestamp, it.data),
                Ok(Block::SimplePacket(_)) => {
                    self.capture.oddities.count("packets without a time");
                    continue;
                }
                Ok(_) => continue,
                Err(_) => {
                    self.capture.oddities.count("damaged packets");
                    continue;
                }
            };
            if let Some(interface) = parser.interfaces().get(interface as usize) {
                self.take_frame(interface.linktype, time, &frame);
            }
        }
        self.capture.oddities.add(CUT_SHORT, (!rest.is_empty()).into());
        Ok(())
    }

    fn read_log(&mut self, text: &str) {
        for (number, line) in dislog::lines(text) {
            if let Some((arrival, datagram)) = dislog::entry(line) {
                self.decoder.decode(arrival, &datagram, &mut self.capture.messages);
            } else {
                self.capture.oddities.count("lines that are not two lists of bytes");
                self.capture.first_bad_line.get_or_insert(number);
            }
        }
    }

    fn take_frame(&mut self, link: DataLink, time: Duration, frame: &[u8]) {
        let packet = ip_packet(link, frame).unwrap_or_else(|link| {
            self.unknown_link = Some(link);
            None
        });
        let Some(datagram) = packet.and_then(|packet| self.assembly.datagram(packet)) else {
            return;
        };
        // Other traffic on the network must not set the clock.
        if self.zero.is_none() && is_dis(&datagram) && stated_length(&datagram) <= datagram.len() {
            self.zero = Some(if time < FIRST_DATE { Duration::ZERO } else { time });
        }
        let zero = self.zero.unwrap_or(time);
        let arrival = time.abs_diff(zero).as_secs_f64() * if time < zero { -1.0 } else { 1.0 };
        self.decoder.decode(arrival, &datagram, &mut self.capture.messages);
    }
}

/// Writes datagrams as a pcap file.
#[derive(Debug)]
pub(super) struct CaptureWriter<W: Write>(PcapWriter<W>);

impl<W: Write> CaptureWriter<W> {
    /// Writes the file's header.
    pub(crate) fn new(out: W) -> io::Result<Self> {
        let (snaplen, endianness) = (1 << 18, Endianness::Little);
        let header = PcapHeader { snaplen, endianness, ..PcapHeader::default() };
        PcapWriter::with_header(out, header).map(Self).map_err(io::Error::other)
    }

    /// Adds a datagram that went from one address to another, this long after the start of 1970.
    pub(crate) fn write(
        &mut self,
        time: Duration,
        (from, to): (SocketAddr, SocketAddr),
        datagram: &[u8],
    ) -> io::Result<()> {
        let frame = frame(from, to, datagram);
        let packet = PcapPacket::new(time, frame.len() as u32, frame).map_err(io::Error::other)?;
        self.0.write_packet(&packet).map(drop).map_err(io::Error::other)
    }

    /// Hands all that has been written to the system.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(io::Error::other)
    }
}

/// A pcap file of messages as DIS 7 on loopback. `start` is the seconds after the start of 1970 at
/// which their clock reads zero. An error if the format cannot hold their times.
pub fn capture_of(messages: &[Stamped], start: f64) -> io::Result<Vec<u8>> {
    let address = SocketAddr::from((Ipv4Addr::LOCALHOST, USUAL_PORT));
    let mut encoder = Encoder::new(Version::Seven, 1, Identifier::new(1, 1, 0));
    let mut writer = CaptureWriter::new(Vec::new())?;
    let start = start.max(messages.first().map_or(0.0, |first| -first.time));
    for Stamped { time, message } in messages {
        if let Some(pdu) = encoder.encode(*time, message) {
            let microseconds = ((start + time) * 1e6).round() as u64;
            writer.write(Duration::from_micros(microseconds), (address, address), &pdu)?;
        }
    }
    Ok(writer.0.into_inner())
}

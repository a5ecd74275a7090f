//! UDP datagrams within captured network frames.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};

use pcap_file::DataLink;

const UDP: u8 = 17;
const UDP_HEADER: usize = 8;
/// Datagrams whose fragments are waited for at once, and the fragments of each.
const MOST_UNFINISHED: usize = 256;
const MOST_FRAGMENTS: usize = 128;

/// The IP packet in a frame. An error if frames of this kind are not known.
pub(super) fn ip_packet(link: DataLink, frame: &[u8]) -> Result<Option<&[u8]>, DataLink> {
    let after_type = |mut at: usize, mut header: usize| loop {
        match short(frame, at)? {
            0x0800 | 0x86dd => break frame.get(header..),
            // A VLAN's tag.
            0x8100 | 0x88a8 => (at, header) = (header + 2, header + 4),
            _ => break None,
        }
    };
    match u32::from(link) {
        // Loopback on the BSDs, macOS and Windows.
        0 | 108 => Ok(frame.get(4..)),
        // Ethernet.
        1 => Ok(after_type(12, 14)),
        // Bare IP.
        12 | 14 | 101 | 228 | 229 => Ok(Some(frame)),
        // Linux's "any" interface, in its two versions.
        113 => Ok(after_type(14, 16)),
        276 => Ok(after_type(0, 20)),
        _ => Err(link),
    }
}

/// Takes datagrams out of IP packets, and joins the fragments of those that IPv4 has split.
#[derive(Default)]
pub(super) struct Assembly {
    /// By the addresses and the identification.
    unfinished: BTreeMap<([u8; 8], u16), Fragments>,
}

#[derive(Default)]
struct Fragments {
    by_offset: BTreeMap<usize, Vec<u8>>,
    length: Option<usize>,
}

impl Assembly {
    /// The contents of the UDP datagram that this packet holds or completes.
    pub(super) fn datagram<'a>(&mut self, packet: &'a [u8]) -> Option<Cow<'a, [u8]>> {
        match packet.first()? >> 4 {
            4 if *packet.get(9)? == UDP => self.of_version_4(packet),
            6 if *packet.get(6)? == UDP => contents(packet.get(40..)?).map(Cow::from),
            _ => None,
        }
    }

    fn of_version_4<'a>(&mut self, packet: &'a [u8]) -> Option<Cow<'a, [u8]>> {
        let (start, flags) = (usize::from(packet[0] & 15) * 4, short(packet, 6)?);
        let (offset, is_last) = (usize::from(flags & 0x1fff) * 8, flags & 0x2000 == 0);
        if offset == 0 && is_last {
            return contents(packet.get(start..)?).map(Cow::from);
        }
        let part = packet.get(start..short(packet, 2)?.into())?;
        let key = (packet.get(12..20)?.try_into().ok()?, short(packet, 4)?);
        if self.unfinished.len() > MOST_UNFINISHED {
            self.unfinished.retain(|other, _| *other == key);
        }
        let fragments = self.unfinished.entry(key).or_default();
        if fragments.by_offset.len() < MOST_FRAGMENTS {
            fragments.by_offset.insert(offset, part.to_vec());
        }
        fragments.length = fragments.length.or(is_last.then_some(offset + part.len()));
        let mut parts = fragments.by_offset.iter();
        let joined = parts.try_fold(0, |end, (&at, part)| (at == end).then_some(end + part.len()));
        joined.filter(|_| joined == fragments.length)?;
        let whole: Vec<u8> =
            self.unfinished.remove(&key)?.by_offset.into_values().flatten().collect();
        contents(&whole).map(|contents| contents.to_vec().into())
    }
}

/// As much of a datagram's contents as was captured.
fn contents(udp: &[u8]) -> Option<&[u8]> {
    udp.get(UDP_HEADER..udp.len().min(short(udp, 4)?.into()))
}

fn short(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// An Ethernet frame that holds a datagram. Addresses of IPv6 show as loopback.
pub(super) fn frame(from: SocketAddr, to: SocketAddr, datagram: &[u8]) -> Vec<u8> {
    let octets = |address| match address {
        SocketAddr::V4(address) => address.ip().octets(),
        SocketAddr::V6(_) => Ipv4Addr::LOCALHOST.octets(),
    };
    let datagram = &datagram[..datagram.len().min(65_507)];
    let length = (UDP_HEADER + datagram.len()) as u16;
    let [high, low] = (20 + length).to_be_bytes();
    let fixed = [0x45, 0, high, low, 0, 0, 0x40, 0, 64, UDP, 0, 0];
    let mut ip = [&fixed[..], &octets(from), &octets(to)].concat();
    let sum: u32 = (0..20).step_by(2).filter_map(|at| short(&ip, at)).map(u32::from).sum();
    let folded = (sum & 0xffff) + (sum >> 16);
    ip[10..12].copy_from_slice(&(!((folded + (folded >> 16)) as u16)).to_be_bytes());
    let udp = [from.port(), to.port(), length, 0].map(u16::to_be_bytes);
    [&[0; 12][..], &[8, 0], &ip, udp.as_flattened(), datagram].concat()
}

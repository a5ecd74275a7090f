//! Where on the network an exercise is.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use socket2::{Domain, Socket, Type};

use crate::exercise::ExerciseError;

/// The port that DIS customarily uses.
pub(super) const USUAL_PORT: u16 = 3000;
/// Bytes that the system is asked to hold for us. Linux gives at most `net.core.rmem_max`.
const RECEIVE_BUFFERS: [usize; 3] = [32 << 20, 4 << 20, 1 << 20];

/// Reads `HOST:PORT`. A port alone is on loopback, and a host alone has the port 3000.
pub fn address(text: &str) -> Result<SocketAddr, String> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        let port = text.parse().map_err(|_| "a port is a number up to 65535")?;
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    if let Ok(ip) = text.parse::<IpAddr>() {
        return Ok((ip, USUAL_PORT).into());
    }
    let found = match text.contains(':') {
        true => text.to_socket_addrs(),
        false => (text, USUAL_PORT).to_socket_addrs(),
    };
    let first = found.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    first.ok_or_else(|| "it is no address; write it as in 127.0.0.1:3000".to_owned())
}

/// Where to listen and where to send.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Network {
    /// An address of this machine, or a multicast group. Without one, it follows from `send`.
    pub listen: Option<SocketAddr>,
    /// Each gets all that we send. Without any, those on this machine who send to us do.
    pub send: Vec<SocketAddr>,
    /// Whether the addresses are those of a whole subnet.
    pub is_broadcast: bool,
    /// The address of the network card for multicast, if not the system's choice.
    pub interface: Option<Ipv4Addr>,
}

impl Network {
    /// Whether many listen at an address, so that what we send there comes back.
    pub(super) fn is_shared(&self, address: SocketAddr) -> bool {
        self.is_broadcast || address.ip().is_multicast() || address.ip() == Ipv4Addr::BROADCAST
    }

    fn listening_address(&self) -> io::Result<SocketAddr> {
        let far = self.send.iter().find(|it| self.is_shared(**it) || !it.ip().is_loopback());
        match (self.listen, far, self.send.first()) {
            (Some(address), ..) => Ok(address),
            (None, Some(&far), _) if self.is_shared(far) => Ok(far),
            (None, Some(&far), _) => {
                // Connecting sends nothing, and shows which of our addresses leads there.
                let probe = UdpSocket::bind((unspecified(far), 0))?;
                probe.connect(far)?;
                let own = probe.local_addr()?.ip();
                Ok((own, if own == far.ip() { 0 } else { far.port() }).into())
            }
            (None, None, Some(near)) => Ok((near.ip(), 0).into()),
            (None, None, None) => Ok((Ipv4Addr::LOCALHOST, USUAL_PORT).into()),
        }
    }

    pub(super) fn open(&self) -> Result<UdpSocket, ExerciseError> {
        if let Some(address) = self.send.iter().find(|it| it.port() == 0) {
            return Err(ExerciseError(format!("cannot send to {address}; name a port above 0")));
        }
        let address = self.listening_address().map_err(|error| {
            ExerciseError(format!("no network leads to the exercise ({error}); check its address"))
        })?;
        self.bind(address).map_err(|error| {
            let fix = match error.kind() {
                io::ErrorKind::AddrInUse => "stop the program that has that port, or use another",
                _ if address.ip().is_multicast() => "name a network card with --interface",
                _ => "name an address of this machine, and a port above 1023",
            };
            ExerciseError(format!("cannot listen on {address}: {error}; {fix}"))
        })
    }

    fn bind(&self, address: SocketAddr) -> io::Result<UdpSocket> {
        let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        _ = RECEIVE_BUFFERS.into_iter().find(|&size| socket.set_recv_buffer_size(size).is_ok());
        let all = || self.send.iter().copied().chain([address]);
        if all().any(|it| self.is_shared(it) && !it.ip().is_multicast()) {
            socket.set_broadcast(true)?;
        }
        let is_shared = self.is_shared(address);
        // Other programs on this machine are in the exercise too.
        socket.set_reuse_address(is_shared)?;
        #[cfg(target_vendor = "apple")]
        socket.set_reuse_port(is_shared)?;
        // Linux would also hand over the groups that other programs have joined.
        #[cfg(target_os = "linux")]
        if address.is_ipv4() {
            socket.set_multicast_all_v4(false)?;
        }
        let own = if is_shared { (unspecified(address), address.port()).into() } else { address };
        socket.bind(&own.into())?;
        if let Some(interface) = self.interface {
            socket.set_multicast_if_v4(&interface)?;
        }
        let interface = self.interface.unwrap_or(Ipv4Addr::UNSPECIFIED);
        match address.ip() {
            IpAddr::V4(ip) if ip.is_multicast() => socket.join_multicast_v4(&ip, &interface)?,
            IpAddr::V6(ip) if ip.is_multicast() => socket.join_multicast_v6(&ip, 0)?,
            _ => {}
        }
        Ok(socket.into())
    }
}

fn unspecified(like: SocketAddr) -> IpAddr {
    if like.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() }
}

/// How many datagrams the system has dropped because we read too slowly. Only Linux tells.
#[cfg(target_os = "linux")]
pub(super) fn dropped(socket: &UdpSocket) -> Option<u64> {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::MetadataExt;

    let inode = std::fs::metadata(format!("/proc/self/fd/{}", socket.as_raw_fd())).ok()?.ino();
    let table = if socket.local_addr().ok()?.is_ipv4() { "udp" } else { "udp6" };
    let table = std::fs::read_to_string(format!("/proc/self/net/{table}")).ok()?;
    let is_ours = |row: &&str| row.split_whitespace().nth(9) == Some(&inode.to_string());
    table.lines().find(is_ours)?.split_whitespace().last()?.parse().ok()
}

#[cfg(not(target_os = "linux"))]
pub(super) fn dropped(_: &UdpSocket) -> Option<u64> {
    None
}

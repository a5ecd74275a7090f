//! A DIS exercise on the network.

use std::fs::File;
use std::io::{self, BufWriter};
use std::net::{SocketAddr, UdpSocket};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use super::capture::CaptureWriter;
use super::decode::is_dis;
use super::{Decoder, Encoder, Network, Version, socket};
use crate::exercise::{
    Detonation, EntityReport, Exercise, ExerciseError, Fire, Identifier, Message, Oddities, Pace,
    Stamped, Timeouts,
};

/// Bytes that may wait between the listening thread and its reader.
const MOST_WAITING: usize = 256 << 20;
/// How often the listening thread looks whether it is still wanted.
const PATIENCE: Duration = Duration::from_millis(50);
/// Senders on this machine that are answered when no address to send to was named.
const MOST_CALLERS: usize = 16;

/// How to join a DIS exercise.
#[derive(Clone, Debug)]
pub struct DisSettings {
    /// Where it is.
    pub network: Network,
    /// The only one to heed. Without it, a listener heeds all and a member the first.
    pub exercise: Option<u8>,
    /// Our site and application, if we take part; none to listen only. A listener follows the
    /// senders' timestamps, and a member its own clock.
    pub member: Option<Identifier>,
    /// What we send.
    pub version: Version,
    /// Seconds of the exercise in one of the wall clock.
    pub speed: f64,
    /// How long the others' entities may stay silent.
    pub timeouts: Timeouts,
    /// A pcap file for every datagram that comes or goes.
    pub capture: Option<PathBuf>,
}

impl Default for DisSettings {
    /// Listens to all on loopback.
    fn default() -> Self {
        Self {
            network: Network::default(),
            exercise: None,
            member: None,
            version: Version::default(),
            speed: 1.0,
            timeouts: Timeouts::default(),
            capture: None,
        }
    }
}

struct Datagram {
    arrival: f64,
    from: SocketAddr,
    bytes: Vec<u8>,
}

/// What the listening thread and its reader share.
#[derive(Default)]
struct Shared {
    is_done: AtomicBool,
    waiting_bytes: AtomicUsize,
    dropped: AtomicUsize,
}

/// A DIS exercise that we listen to, or take part in.
pub struct DisExercise {
    settings: DisSettings,
    socket: Arc<UdpSocket>,
    address: SocketAddr,
    receivers: Vec<SocketAddr>,
    pace: Pace,
    /// How long after the start of 1970 we joined.
    joined: Duration,
    inbox: Receiver<Datagram>,
    shared: Arc<Shared>,
    listener: Option<JoinHandle<()>>,
    decoder: Decoder,
    encoder: Encoder,
    capture: Option<CaptureWriter<BufWriter<File>>>,
    oddities: Oddities,
    has_sent: bool,
}

impl DisExercise {
    /// Opens the socket, and starts the clock.
    pub fn join(settings: DisSettings) -> Result<Self, ExerciseError> {
        let socket = Arc::new(settings.network.open()?);
        let failed = |error| ExerciseError(format!("cannot listen: {error}"));
        socket.set_read_timeout(Some(PATIENCE)).map_err(failed)?;
        let address = socket.local_addr().map_err(failed)?;
        if settings.network.send.contains(&address) && !settings.network.is_shared(address) {
            return Err(ExerciseError(format!(
                "{address} is both where we listen and where we send; give each program its own port"
            )));
        }
        let create = |path: &PathBuf| {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            CaptureWriter::new(BufWriter::new(File::create(path)?))
        };
        let capture = settings.capture.as_ref().map(create).transpose();
        let capture = capture.map_err(|error| cannot_capture(&settings, &error))?;
        let (pace, shared) = (Pace::new(settings.speed), Arc::<Shared>::default());
        let (outbox, inbox) = channel();
        let listener = {
            let (socket, shared) = (socket.clone(), shared.clone());
            std::thread::Builder::new().spawn(move || listen(&socket, pace, &shared, &outbox))
        };
        let exercise = settings.exercise.unwrap_or(1);
        tracing::info!("listening for DIS on {address}");
        Ok(Self {
            decoder: match settings.member {
                Some(application) => Decoder::for_member(exercise, application),
                None => Decoder::new(settings.exercise),
            },
            encoder: Encoder::new(settings.version, exercise, settings.member.unwrap_or_default()),
            receivers: settings.network.send.clone(),
            joined: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            listener: Some(listener.map_err(failed)?),
            oddities: Oddities::default(),
            has_sent: false,
            settings,
            socket,
            address,
            pace,
            inbox,
            shared,
            capture,
        })
    }

    /// Stamps go on from the wall clock's, so that a second run does not seem to go back in time.
    fn stamp(&self, time: f64) -> f64 {
        (self.joined.as_secs() % 3600) as f64 + time
    }

    fn transmit(&mut self, time: f64, pdu: &[u8]) -> Result<(), ExerciseError> {
        for &to in &self.receivers {
            match self.socket.send_to(pdu, to) {
                Ok(_) => {}
                // A network that worked once may come back.
                Err(_) if self.has_sent => self.oddities.count("PDUs that could not be sent"),
                Err(error) => {
                    let fix = match error.kind() {
                        io::ErrorKind::PermissionDenied => "for a whole subnet, add --broadcast",
                        _ => "listen on an address from which it can be reached",
                    };
                    return Err(ExerciseError(format!("cannot send to {to}: {error}; {fix}")));
                }
            }
        }
        self.has_sent = true;
        let to = self.receivers.first().copied();
        let to = to.unwrap_or((self.address.ip(), socket::USUAL_PORT).into());
        self.keep(time, (self.address, to), pdu)
    }

    /// The capture runs by the exercise's clock, so that it reads the same at any speed.
    fn keep(
        &mut self,
        time: f64,
        way: (SocketAddr, SocketAddr),
        datagram: &[u8],
    ) -> Result<(), ExerciseError> {
        let Some(capture) = &mut self.capture else { return Ok(()) };
        let time = self.joined + Duration::try_from_secs_f64(time).unwrap_or_default();
        capture.write(time, way, datagram).map_err(|error| cannot_capture(&self.settings, &error))
    }

    fn flush(&mut self) -> Result<(), ExerciseError> {
        let flushed = self.capture.as_mut().map_or(Ok(()), CaptureWriter::flush);
        flushed.map_err(|error| cannot_capture(&self.settings, &error))
    }

    fn take(
        &mut self,
        datagram: Datagram,
        received: &mut Vec<Stamped>,
    ) -> Result<(), ExerciseError> {
        let Datagram { arrival, from, bytes } = datagram;
        self.shared.waiting_bytes.fetch_sub(cost(&bytes), Ordering::Relaxed);
        let is_caller = self.settings.network.send.is_empty()
            && self.address.ip().is_loopback()
            && self.receivers.len() < MOST_CALLERS;
        if is_caller && is_dis(&bytes) && !self.receivers.contains(&from) {
            self.receivers.push(from);
        }
        let before = received.len();
        self.decoder.decode(arrival, &bytes, received);
        let is_ours = |stamped: &mut Stamped| match stamped.message {
            Message::Entity(EntityReport { id, .. })
            | Message::Left(id)
            | Message::Fire(Fire { shooter: Some(id), .. })
            | Message::Detonation(Detonation { shooter: Some(id), .. }) => self.encoder.owns(id),
            Message::Detonation(Detonation { event, .. }) => {
                self.settings.member == Some(Identifier { entity: 0, ..event })
            }
            _ => false,
        };
        let ours = received.extract_if(before.., is_ours).count();
        if ours > 0 && self.receivers.iter().any(|&to| self.settings.network.is_shared(to)) {
            return Ok(());
        }
        self.oddities.add("PDUs of others that bear our identifiers", ours as u64);
        self.keep(arrival, (from, self.address), &bytes)
    }
}

impl Exercise for DisExercise {
    fn send(&mut self, time: f64, message: &Message) -> Result<(), ExerciseError> {
        let pdu = self.encoder.encode(self.stamp(time), message);
        pdu.map_or(Ok(()), |pdu| self.transmit(time, &pdu))
    }

    fn advance(&mut self, time: f64, received: &mut Vec<Stamped>) -> Result<(), ExerciseError> {
        self.flush()?;
        std::thread::sleep(self.pace.until(time));
        // A flood must not keep the caller here.
        let now = self.pace.now();
        while let Ok(datagram) = self.inbox.try_recv() {
            let is_late = datagram.arrival > now;
            self.take(datagram, received)?;
            if is_late {
                break;
            }
        }
        for request in std::mem::take(&mut self.decoder.requests) {
            self.transmit(time, &self.encoder.acknowledge(self.stamp(time), request))?;
        }
        Ok(())
    }

    fn leave(&mut self) -> Result<(), ExerciseError> {
        if self.decoder.exercises().len() > 1 {
            let exercises = self.decoder.exercises();
            tracing::warn!("entities came from the exercises {exercises:?}; --exercise picks one");
        }
        self.flush()
    }

    fn timeouts(&self) -> Option<Timeouts> {
        Some(self.settings.timeouts)
    }

    fn oddities(&self) -> Oddities {
        let mut all = self.oddities.clone().and(self.decoder.oddities());
        let dropped = self.shared.dropped.load(Ordering::Relaxed) as u64;
        all.add("datagrams lost to overload", dropped + socket::dropped(&self.socket).unwrap_or(0));
        all
    }
}

impl Drop for DisExercise {
    fn drop(&mut self) {
        self.shared.is_done.store(true, Ordering::Relaxed);
        _ = self.listener.take().map(JoinHandle::join);
    }
}

fn cannot_capture(settings: &DisSettings, error: &io::Error) -> ExerciseError {
    let path = settings.capture.clone().unwrap_or_default();
    ExerciseError(format!("cannot write {}: {error}", path.display()))
}

/// The memory that a waiting datagram takes.
fn cost(bytes: &[u8]) -> usize {
    bytes.len() + size_of::<Datagram>()
}

/// Does nothing but empty the system's small buffer and note the times of arrival.
fn listen(socket: &UdpSocket, pace: Pace, shared: &Shared, outbox: &Sender<Datagram>) {
    let mut buffer = vec![0; 1 << 16];
    while !shared.is_done.load(Ordering::Relaxed) {
        // Errors are time-outs, or news that a receiver of ours is not there.
        let Ok((length, from)) = socket.recv_from(&mut buffer) else { continue };
        if shared.waiting_bytes.load(Ordering::Relaxed) > MOST_WAITING {
            shared.dropped.fetch_add(1, Ordering::Relaxed);
            continue;
        }
        let bytes = buffer[..length].to_vec();
        shared.waiting_bytes.fetch_add(cost(&bytes), Ordering::Relaxed);
        _ = outbox.send(Datagram { arrival: pace.now(), from, bytes });
    }
}

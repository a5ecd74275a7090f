//! Both ends of the Federate Protocol, each fed a recorded exchange over loopback.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

use drillmaster_link::hla::federate::{ConnectOptions, Federate, FomModule, RtiError, TimeType};
use drillmaster_link::hla::rti::{Rti, RtiOptions};

use crate::packets::{self, HEADER, word};
use crate::readers::said;
use crate::targets::Answer;

const CLASSES: &str = include_str!("../../../link/tests/link/rti/pitch-classes.xml");
const NEW_SESSION: u32 = 1;
const HEARTBEAT: u32 = 3;
const HEARTBEAT_ANSWER: u32 = 4;
const CALL: u32 = 20;
const ANSWER: u32 = 21;

struct Peer {
    socket: TcpStream,
    number: u32,
}

impl Peer {
    fn new(socket: TcpStream, number: u32) -> Self {
        socket.set_nodelay(true).unwrap();
        Self { socket, number }
    }

    /// Gives a frame the next number. One of the wrong length is the last to be sent.
    fn send(&mut self, mut frame: Vec<u8>) -> io::Result<()> {
        if frame.len() < HEADER || word(&frame, 0) != Some(frame.len() as u32) {
            return self.socket.write_all(&frame).and(self.socket.shutdown(Shutdown::Write));
        }
        frame[4..8].copy_from_slice(&self.number.to_be_bytes());
        self.number += 1;
        self.socket.write_all(&frame)
    }

    fn receive(&mut self) -> io::Result<Vec<u8>> {
        let mut frame = vec![0; 4];
        self.socket.read_exact(&mut frame)?;
        frame.resize(word(&frame, 0).unwrap() as usize, 0);
        self.socket.read_exact(&mut frame[4..]).map(|()| frame)
    }

    /// Waits until the RTI has served all that was sent, and adds the names of its exceptions.
    fn catch_up(&mut self, exceptions: &mut Vec<String>) -> io::Result<()> {
        let heartbeat = [HEADER as u32, 0, 0, 0, 1 << 31, HEARTBEAT].map(u32::to_be_bytes);
        _ = self.send(heartbeat.concat());
        loop {
            let frame = self.receive()?;
            match (word(&frame, 5), &frame[HEADER..]) {
                (Some(HEARTBEAT_ANSWER), _) => return Ok(()),
                (Some(ANSWER), [_, _, _, _, 0x0a, rest @ ..]) => {
                    exceptions.push(format!("{:.12}", String::from_utf8_lossy(rest)));
                }
                _ => {}
            }
        }
    }
}

/// Two federates call an RTI, which must still serve a third afterward.
pub(crate) fn calls(_: &Path, text: &[u8]) -> Answer {
    let rti = Rti::start(&RtiOptions::default()).unwrap();
    let mut creator = Federate::connect(&ConnectOptions::new(rti.address())).unwrap();
    let classes = FomModule { name: "classes.xml".into(), content: CLASSES.into() };
    creator.create("Drillmaster", &[classes], TimeType::Float).unwrap();
    let mut peers =
        [(); 2].map(|()| Peer::new(TcpStream::connect(rti.local_address()).unwrap(), 0));
    let (frames, mut exceptions) = (packets::parse(text), Vec::new());
    for turn in frames.chunk_by(|a, b| a.0 == b.0) {
        let peer = &mut peers[usize::from(turn[0].0 == "pitch")];
        turn.iter().for_each(|frame| _ = peer.send(frame.1.clone()));
        _ = peer.catch_up(&mut exceptions);
    }
    creator.create("Another", &[], TimeType::Float).unwrap();
    // The recorded exchange draws two.
    if exceptions.len() <= 2 { Ok(String::new()) } else { Err(exceptions.concat()) }
}

/// Our federate connects and joins, and then gets the other callbacks and answers unasked.
pub(crate) fn callbacks(_: &Path, text: &[u8]) -> Answer {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut options = ConnectOptions::new(listener.local_addr().unwrap());
    (options.resume_window, options.patience) = (Duration::ZERO, Duration::from_millis(300));
    options.silence = Duration::from_secs(1);
    let play = || -> io::Result<()> {
        let mut peer = Peer::new(listener.accept()?.0, 1);
        for (_, mut frame) in packets::parse(text) {
            let awaited = match word(&frame, 5) {
                Some(ANSWER) if peer.number <= 3 && frame.len() >= HEADER + 4 => Some(CALL),
                _ => Some(NEW_SESSION).filter(|_| peer.number == 1),
            };
            while let Some(kind) = awaited {
                let request = peer.receive()?;
                if word(&request, 5) == Some(kind) {
                    if kind == CALL {
                        frame[HEADER..HEADER + 4].copy_from_slice(&request[4..8]);
                    }
                    break;
                }
            }
            peer.send(frame)?;
        }
        peer.socket.shutdown(Shutdown::Write)?;
        io::copy(&mut peer.socket, &mut io::sink()).map(drop)
    };
    std::thread::scope(|scope| {
        scope.spawn(play);
        let mut federate = Federate::connect(&options).map_err(said)?;
        federate.join("Drillmaster", "listener", &[]).map_err(said)?;
        let mut heard = 0;
        loop {
            match federate.next_callback(options.patience) {
                Ok(Some(_)) => heard += 1,
                Err(RtiError::Refused { .. }) => {}
                _ => break,
            }
        }
        if heard > 0 { Ok("a".repeat(heard)) } else { Err("no callback".into()) }
    })
}

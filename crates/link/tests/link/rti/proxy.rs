//! A relay on loopback whose connections a test can cut.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub(crate) struct Proxy {
    pub(crate) address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    sockets: Vec<TcpStream>,
    is_refusing: bool,
    is_swallowing: bool,
    /// A connection is cut in mid-frame once it has carried this many bytes either way.
    allowance: Option<usize>,
}

impl Proxy {
    pub(crate) fn to(target: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let state = proxy.state.clone();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let mut shared = state.lock().unwrap();
                let far = (!shared.is_refusing).then(|| TcpStream::connect(target));
                let Some(Ok(far)) = far else { continue };
                for (from, to) in [(&near, &far), (&far, &near)] {
                    from.set_nodelay(true).unwrap();
                    shared.sockets.push(from.try_clone().unwrap());
                    let (from, to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                    let state = state.clone();
                    thread::spawn(move || relay(from, to, &state));
                }
            }
        });
        proxy
    }

    /// From now on, cuts every connection that has carried so many bytes in one direction.
    pub(crate) fn cut_every(&self, bytes: usize) {
        self.state.lock().unwrap().allowance = Some(bytes);
    }

    /// Cuts all connections, and takes no new ones.
    pub(crate) fn cut_for_good(&self) {
        let mut state = self.state.lock().unwrap();
        state.is_refusing = true;
        state.sockets.drain(..).for_each(|socket| drop(socket.shutdown(Shutdown::Both)));
    }

    /// Passes nothing on and closes nothing, like a pulled cable.
    pub(crate) fn swallow(&self) {
        self.state.lock().unwrap().is_swallowing = true;
    }
}

fn relay(mut from: TcpStream, mut to: TcpStream, state: &Mutex<State>) {
    let (mut bytes, mut carried) = ([0; 4096], 0);
    let is_swallowing = || state.lock().unwrap().is_swallowing;
    while let Ok(length @ 1..) = from.read(&mut bytes) {
        let allowance = state.lock().unwrap().allowance.unwrap_or(usize::MAX);
        let passed = length.min(allowance.saturating_sub(carried));
        carried += passed;
        if !is_swallowing() && (to.write_all(&bytes[..passed]).is_err() || passed < length) {
            break;
        }
    }
    if !is_swallowing() {
        drop((from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both)));
    }
}

//! Who may speak to the server: only its own page, opened with the printed address.

use std::net::{IpAddr, SocketAddr};

use axum::http::{HeaderMap, Uri, header};

use crate::Refusal;

pub(crate) struct Guard {
    pub(crate) token: String,
    address: SocketAddr,
    /// The host as the user named it.
    name: String,
}

impl Guard {
    pub(crate) fn new(name: &str, address: SocketAddr) -> Result<Self, Refusal> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(Refusal::failure)?;
        let token = secret.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self { token, address, name: name.to_ascii_lowercase() })
    }

    /// Refuses other sites' pages, and their names rebound to this address.
    pub(crate) fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = headers.get(header::HOST).and_then(|it| it.to_str().ok()).unwrap_or_default();
        if !self.is_own(host) {
            return Err(Refusal::new(403, "wrong host; open the address that the studio printed"));
        }
        match headers.get(header::ORIGIN) {
            Some(origin) if *origin != *format!("http://{host}") => {
                Err(Refusal::new(403, "only the studio's own page may call it"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn require_token(&self, headers: &HeaderMap, uri: &Uri) -> Result<(), Refusal> {
        let in_header = headers
            .get(header::AUTHORIZATION)
            .and_then(|it| it.to_str().ok()?.strip_prefix("Bearer "));
        let in_address = || uri.query()?.split('&').find_map(|it| it.strip_prefix("token="));
        let given = in_header.or_else(in_address).unwrap_or_default();
        // Every byte is compared, so that the time taken tells nothing.
        let difference = given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        match given.len() == self.token.len() && difference == 0 {
            true => Ok(()),
            false => Err(Refusal::new(
                401,
                "the token is missing or old; open the whole address that the studio printed",
            )),
        }
    }

    /// Any port will do, since a tunnel may forward another.
    fn is_own(&self, host: &str) -> bool {
        let name = without_port(host).to_ascii_lowercase();
        let own = self.address.ip();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) => ip == own || own.is_unspecified(),
            Err(_) => name == "localhost" || (name == self.name && !name.is_empty()),
        }
    }
}

pub(crate) fn without_port(address: &str) -> &str {
    let split = address.rsplit_once(':').filter(|it| it.1.parse::<u16>().is_ok());
    split.map_or(address, |it| it.0)
}

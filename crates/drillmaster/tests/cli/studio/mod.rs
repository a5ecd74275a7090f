//! The studio's server, over real HTTP. The page itself is tested in `crates/studio/web/tests`.

mod editing;
mod guards;
mod runs;
mod teaching;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::sandbox::Sandbox;

/// A server on the folder `project` of a sandbox.
pub(crate) struct Studio {
    server: Child,
    host: String,
    token: String,
}

impl Studio {
    pub(crate) fn start(sandbox: &Sandbox) -> Self {
        // A page of its own lets these tests run in a build without Node.js.
        sandbox.write("app/index.html", "the page");
        let mut command = sandbox.command("studio project --listen 127.0.0.1:0");
        command.env("DRILLMASTER_STUDIO_APP", sandbox.path("app")).stdout(Stdio::piped());
        let (mut server, mut url) = (command.spawn().unwrap(), String::new());
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let (host, token) =
            url.trim().trim_start_matches("http://").split_once("/?token=").unwrap();
        Self { server, host: host.into(), token: token.into() }
    }

    /// Calls `SERVICE/METHOD`, which must succeed.
    #[track_caller]
    pub(crate) fn call(&self, method: &str, request: Value) -> Value {
        self.try_call(method, request).unwrap_or_else(|refusal| panic!("{method}: {refusal:?}"))
    }

    /// The answer, or a refusal's status and message.
    pub(crate) fn try_call(&self, method: &str, request: Value) -> Result<Value, (u16, String)> {
        let headers = format!("Host: {}\r\nAuthorization: Bearer {}", self.host, self.token);
        let (status, body) =
            self.send(&format!("POST /api/{method}"), &headers, &request.to_string());
        let body: Value = serde_json::from_str(&body).unwrap();
        if status == 200 {
            Ok(body)
        } else {
            Err((status, body["message"].as_str().unwrap().into()))
        }
    }

    /// The answer to a call that must not be refused, or none if the server dies first.
    pub(crate) fn call_if_alive(&self, method: &str, request: Value) -> Option<Value> {
        let headers = format!("Host: {}\r\nAuthorization: Bearer {}", self.host, self.token);
        let (status, body) =
            self.try_send(&format!("POST /api/{method}"), &headers, &request.to_string())?;
        assert_eq!(status, 200, "{method}: {body}");
        serde_json::from_str(&body).ok()
    }

    pub(crate) fn kill(&self) {
        let kill = format!("kill -KILL {}", self.server.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        self.try_send(line, headers, body).expect("the server answers")
    }

    fn try_send(&self, line: &str, headers: &str, body: &str) -> Option<(u16, String)> {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).ok()?, String::new());
        let rest = format!("Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n{rest}").as_bytes()).ok()?;
        stream.read_to_string(&mut response).ok()?;
        Some((response.get(9..12)?.parse().ok()?, response.split_once("\r\n\r\n")?.1.into()))
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}

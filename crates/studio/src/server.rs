//! HTTP: static files for anyone on the right host, and calls for whoever has the token.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::app::App;
use crate::files::Files;
use crate::guard::{Guard, without_port};
use crate::{Folder, Refusal, Service};

/// A browser keeps unsaved work by port, so the same one is tried first each time.
const USUAL_PORT: u16 = 7431;
const LARGEST_REQUEST: usize = 64 << 20;

/// A studio that has its address and does not answer yet.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    site: Site,
}

struct Site {
    app: App,
    guard: Guard,
    services: BTreeMap<&'static str, Arc<dyn Service>>,
}

impl Server {
    /// Listens on `HOST`, `HOST:PORT`, or by default on loopback.
    pub fn bind(folder: &Folder, listen: Option<&str>) -> Result<Self, Refusal> {
        let app = App::find()?;
        let listen = listen.unwrap_or("127.0.0.1");
        let host = without_port(listen);
        let bound = match host == listen {
            true => TcpListener::bind(format!("{host}:{USUAL_PORT}"))
                .or_else(|_| TcpListener::bind(format!("{host}:0"))),
            false => TcpListener::bind(listen),
        };
        let refuse = |error| Refusal::input(format!("cannot listen on {listen}: {error}"));
        let listener = bound.map_err(refuse)?;
        let address = listener.local_addr().map_err(refuse)?;
        let site = Site { app, guard: Guard::new(host, address)?, services: BTreeMap::new() };
        Ok(Self { listener, address, site }.with("files", Files::new(folder.clone())))
    }

    /// Adds a service.
    pub fn with(mut self, name: &'static str, service: impl Service + 'static) -> Self {
        self.site.services.insert(name, Arc::new(service));
        self
    }

    /// Whether other machines can reach it.
    pub fn is_public(&self) -> bool {
        !self.address.ip().is_loopback()
    }

    /// What to open in a browser. It holds the token.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}/?token={}", self.site.guard.token)
    }

    /// Answers until the process ends.
    pub fn serve(self) -> std::io::Result<()> {
        let router = axum::Router::new().fallback(respond).with_state(Arc::new(self.site));
        self.listener.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        // Parsers and compilers recurse, and were sized for a main thread.
        runtime.enable_all().thread_stack_size(16 << 20).build()?.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await
        })
    }
}

async fn respond(State(site): State<Arc<Site>>, request: Request) -> Response {
    let mut response = route(&site, request).await.unwrap_or_else(|refusal| {
        let status = StatusCode::from_u16(refusal.status).unwrap_or(StatusCode::BAD_REQUEST);
        (status, as_json(&json!({ "message": refusal.message }))).into_response()
    });
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn route(site: &Site, request: Request) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    site.guard.admit(&head.headers)?;
    if head.method == Method::GET
        && let Some(file) = site.app.file(head.uri.path())
    {
        let headers = [
            (header::CONTENT_TYPE, file.media_type),
            (header::CONTENT_SECURITY_POLICY, file.policy),
        ];
        return Ok((headers, Body::from(file.contents)).into_response());
    }
    site.guard.require_token(&head.headers, &head.uri)?;
    let (service, method) = (head.uri.path().strip_prefix("/api/"))
        .and_then(|call| call.split_once('/'))
        .and_then(|(name, method)| Some((site.services.get(name)?.clone(), method.to_owned())))
        .filter(|_| head.method == Method::POST)
        .ok_or_else(|| Refusal::new(404, "there is nothing at this address"))?;
    let body = (to_bytes(body, LARGEST_REQUEST).await)
        .map_err(|_| Refusal::new(413, "the request is cut short, or larger than 64 MiB"))?;
    let call = move || {
        let request = serde_json::from_slice(&body)
            .map_err(|error| Refusal::input(format!("the request is not JSON: {error}")))?;
        service.call(&method, request).map(|response| as_json(&response))
    };
    tokio::task::spawn_blocking(call).await.map_err(Refusal::failure)?
}

fn as_json(value: &serde_json::Value) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], value.to_string()).into_response()
}

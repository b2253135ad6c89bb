//! Serves the page and its updates to this computer alone, from a thread of its own.

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde::de::DeserializeOwned;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use crate::page;
use crate::shared::Shared;
use crate::update::{self, Live, Query};

/// The most bytes in a request's head, and in its body.
const LARGEST_REQUEST: usize = 64 * 1024;
/// How long either may take to arrive.
const SLOWEST_REQUEST: Duration = Duration::from_secs(5);
const MOST_CONNECTIONS: usize = 128;
/// A page that is up to date gets its answer after this long, if there is news.
const PACE: Duration = Duration::from_millis(40);
/// After this many paces it gets one anyway.
const MOST_PACES: usize = 25;

pub struct Server {
    port: u16,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

struct Site {
    shared: Arc<Shared>,
    port: u16,
    /// Tells this run of the game from an earlier one on the same port.
    run: String,
}

impl Server {
    pub fn start(port: u16, shared: Arc<Shared>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _within_runtime = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        let run = RandomState::new().hash_one(port).to_string();
        runtime.spawn(accept(listener, Arc::new(Site { shared, port, run })));
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("fsm-inspect".to_owned()).spawn(move || {
            _ = runtime.block_on(stopped);
            runtime.shutdown_background();
        })?;
        Ok(Self { port, running: Some((stop, thread)) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }
}

/// Frees the port.
impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

async fn accept(listener: tokio::net::TcpListener, site: Arc<Site>) {
    let connections = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(permit) = connections.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may be out of descriptors.
            sleep(PACE).await;
            continue;
        };
        let site = site.clone();
        tokio::spawn(async move {
            let service = service_fn(|request| async { Ok::<_, Infallible>(site.respond(request).await) });
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(SLOWEST_REQUEST).max_buf_size(LARGEST_REQUEST);
            // hyper has answered a malformed request by now, and a broken connection concerns nobody else.
            _ = http.serve_connection(TokioIo::new(stream), service).await;
            drop(permit);
        });
    }
}

impl Site {
    async fn respond(&self, request: Request<Incoming>) -> Response<String> {
        let (status, media_type, body) = match self.route(request).await {
            Ok((media_type, body)) => (StatusCode::OK, media_type, body),
            Err(status) => (status, "text/plain", status.to_string()),
        };
        let mut response = Response::new(body);
        *response.status_mut() = status;
        response.headers_mut().extend([
            (header::CONTENT_TYPE, HeaderValue::from_static(media_type)),
            (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
            (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
            (header::X_FRAME_OPTIONS, HeaderValue::from_static("DENY")),
        ]);
        response
    }

    async fn route(&self, request: Request<Incoming>) -> Result<(&'static str, String), StatusCode> {
        if !self.is_own(&request) {
            return Err(StatusCode::FORBIDDEN);
        }
        if request.body().size_hint().lower() > LARGEST_REQUEST as u64 {
            return Err(StatusCode::PAYLOAD_TOO_LARGE);
        }
        match (request.method(), request.uri().path()) {
            (&Method::GET | &Method::HEAD, "/") => Ok(("text/html; charset=utf-8", page::live())),
            (&Method::POST, "/update") => Ok(("application/json", self.update(read(request).await?).await?)),
            (&Method::POST, "/command") => {
                let command = read(request).await?;
                let _visit = Visit::begin(&self.shared);
                self.shared.control.lock().obey(command);
                Ok(("text/plain", String::new()))
            }
            _ => Err(StatusCode::NOT_FOUND),
        }
    }

    /// Another site's page can reach 127.0.0.1 too, directly or through a name of its own that it points here.
    fn is_own(&self, request: &Request<Incoming>) -> bool {
        let is_own_host = |host: &str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port == self.port.to_string()
        };
        let all = |name| request.headers().get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default());
        request.headers().contains_key(header::HOST)
            && all(header::HOST).all(is_own_host)
            && all(header::ORIGIN).all(|origin| origin.strip_prefix("http://").is_some_and(is_own_host))
            && request.uri().authority().is_none_or(|authority| is_own_host(authority.as_str()))
    }

    /// The server sets the pace, since a browser slows the timers of a page that is hidden behind the game.
    async fn update(&self, mut query: Query) -> Result<String, StatusCode> {
        let _visit = Visit::begin(&self.shared);
        let status = || self.shared.control.lock().status.clone();
        if query.run.as_ref() != Some(&self.run) {
            query = Query::default();
        }
        let before = status();
        for _ in 0..if query.can_wait { MOST_PACES } else { 0 } {
            sleep(PACE).await;
            if self.shared.recording().last > query.since || status() != before {
                break;
            }
        }
        let live = Live { run: self.run.clone(), status: status() };
        let mut update = update::answer(&self.shared.recording(), &query);
        update.live = Some(live);
        tokio::task::spawn_blocking(move || update.to_json()).await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
    }
}

async fn read<T: DeserializeOwned>(request: Request<Incoming>) -> Result<T, StatusCode> {
    let body = Limited::new(request.into_body(), LARGEST_REQUEST).collect();
    let body = timeout(SLOWEST_REQUEST, body).await.map_err(|_| StatusCode::REQUEST_TIMEOUT)?;
    let bytes = body.map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?.to_bytes();
    serde_json::from_slice(&bytes).map_err(|_| StatusCode::BAD_REQUEST)
}

/// Shows that a page is open, also if its request is cut off.
struct Visit<'a>(&'a Shared);

impl<'a> Visit<'a> {
    fn begin(shared: &'a Shared) -> Self {
        shared.control.lock().begin_visit();
        Self(shared)
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        self.0.control.lock().end_visit();
    }
}

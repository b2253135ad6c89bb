//! Whom the server answers.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;

use fsm_inspect::Inspector;
use serde_json::Value;

/// Talks to an inspector that the test has started.
pub struct Client {
    address: String,
}

impl Client {
    pub fn of(inspector: &mut Inspector) -> Self {
        let url = inspector.serve(0).unwrap();
        Self { address: url.trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    fn exchange(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        // A refusal may close the connection before all is sent, and reset it after the answer.
        _ = stream.write_all(request.as_bytes());
        let mut answer = Vec::new();
        _ = stream.read_to_end(&mut answer);
        String::from_utf8(answer).unwrap()
    }

    fn status(&self, line: &str, headers: &str) -> String {
        self.exchange(&format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n"))[9..12].to_owned()
    }

    fn host(&self) -> String {
        format!("Host: {}\r\n", self.address)
    }

    fn post(&self, path: &str, headers: &str, body: &str) -> String {
        let head = format!("{}{headers}Connection: close\r\nContent-Length: {}\r\n", self.host(), body.len());
        self.exchange(&format!("POST {path} HTTP/1.1\r\n{head}\r\n{body}"))
    }

    pub fn command(&self, command: Value) {
        assert!(self.post("/command", "", &command.to_string()).starts_with("HTTP/1.1 200"));
    }

    pub fn update(&self) -> Value {
        let query = r#"{"run":null,"since":0,"canWait":false,"kinds":[],"layouts":[],"tracks":[]}"#;
        serde_json::from_str(self.post("/update", "", query).split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let mut inspector = Inspector::new();
    let client = Client::of(&mut inspector);
    let (ip, port) = client.address.split_once(':').unwrap();
    assert_eq!(ip, "127.0.0.1");
    let own = client.host();
    for (headers, status) in [
        (own.clone(), "200"),
        (format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n"), "200"),
        (String::new(), "403"),
        (format!("Host: other.example:{port}\r\n"), "403"),
        (format!("Host: 127.0.0.1.other.example:{port}\r\n"), "403"),
        (format!("{own}Host: other.example\r\n"), "403"),
        (format!("{own}Origin: null\r\n"), "403"),
        (format!("{own}Origin: http://127.0.0.1:1\r\n"), "403"),
    ] {
        assert_eq!(client.status("GET /", &headers), status, "{headers}");
    }
    let answer = client.post("/command", "Origin: http://other.example\r\n", r#"{"command":"pause"}"#);
    assert!(answer.starts_with("HTTP/1.1 403") && !inspector.is_paused());
}

#[test]
fn no_file_is_served_and_bad_requests_are_refused() {
    let mut inspector = Inspector::new();
    let client = Client::of(&mut inspector);
    let own = client.host();
    for path in ["/Cargo.toml", "/../Cargo.toml", "/page/main.js"] {
        assert_eq!(client.status(&format!("GET {path}"), &own), "404");
    }
    assert_eq!(client.status("POST /update", &format!("{own}Content-Length: 999999999\r\n")), "413");
    assert_eq!(client.status("GET /", &format!("{own}Padding: {}\r\n", "x".repeat(200_000))), "431");
    assert!(client.exchange("nonsense\r\n\r\n").starts_with("HTTP/1.1 400"));
    assert!(client.post("/command", "", "{").starts_with("HTTP/1.1 400"));
}

#[test]
fn a_silent_connection_holds_up_nobody() {
    let mut inspector = Inspector::new();
    let client = Client::of(&mut inspector);
    let mut silent = TcpStream::connect(&client.address).unwrap();
    silent.write_all(b"GET / HT").unwrap();
    inspector.end_frame();
    assert_eq!(client.update()["last"], 1);
}

#[test]
fn a_port_is_taken_until_its_inspector_is_dropped() {
    let mut inspector = Inspector::new();
    let port = Client::of(&mut inspector).address.split_once(':').unwrap().1.parse().unwrap();
    let error = Inspector::new().serve(port).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AddrInUse);
    assert!(error.to_string().contains(&format!("127.0.0.1:{port}")));
    drop(inspector);
    Inspector::new().serve(port).unwrap();
}

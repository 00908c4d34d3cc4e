//! An editor's side of the protocol, over the real binary's standard input and output.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Client {
    pub server: Child,
    output: BufReader<ChildStdout>,
    requests: i32,
}

pub fn uri(path: &Path) -> String {
    format!("file://{}", path.display()).replace(' ', "%20")
}

impl Client {
    pub fn start(mut command: Command, root: &Path) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { server, output, requests: 0 };
        let capabilities = json!({ "window": { "workDoneProgress": true } });
        client.request("initialize", json!({ "rootUri": uri(root), "capabilities": capabilities }));
        client.notify("initialized", json!({}));
        client
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    /// The next message that passes a test. Those before it are dropped.
    pub fn wait_for(&mut self, test: impl Fn(&Value) -> bool) -> Value {
        let mut messages =
            std::iter::repeat_with(|| json!(Message::read(&mut self.output).unwrap().unwrap()));
        messages.find(test).unwrap()
    }

    /// The whole response, with its `result` or its `error`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        let id = self.requests;
        self.send(Request::new(id.into(), method.into(), params));
        self.wait_for(|message| message["id"] == id)
    }

    /// Opens a document, and returns its diagnostics.
    pub fn open(&mut self, uri: &str, text: &str) -> Value {
        let document =
            json!({ "uri": uri, "languageId": "pantagruel", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics(uri)
    }

    pub fn edit(&mut self, uri: &str, range: Value, text: &str) {
        let changes = json!([{ "range": range, "text": text }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": uri, "version": 2 }, "contentChanges": changes }),
        );
    }

    /// Those that are published next for a document.
    pub fn diagnostics(&mut self, uri: &str) -> Value {
        let is_wanted = |it: &Value| {
            it["method"] == "textDocument/publishDiagnostics" && it["params"]["uri"] == uri
        };
        self.wait_for(is_wanted)["params"]["diagnostics"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

pub fn range(line: usize, start: usize, end: usize) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

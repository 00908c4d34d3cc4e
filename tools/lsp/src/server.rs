//! The main loop: messages in, answers and diagnostics out.

use std::collections::BTreeMap;
use std::error::Error;

use crossbeam_channel::{Sender, select};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CodeActionKind, Diagnostic, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams, MessageType,
    PublishDiagnosticsParams, ShowMessageParams, TextDocumentSyncKind, Uri,
};
use serde_json::{Value, json};

use crate::checking::{self, BackgroundCheck, Event};
use crate::document::{Lines, OpenDocument, file_of, path_of};
use crate::workspace::Workspace;
use crate::{Host, completion, diagnostics, highlighting, navigation, rename};

/// What is known of one open document.
#[derive(Default)]
struct DocumentStatus {
    /// The frontend's diagnostics; absent while they are out of date.
    own: Option<Vec<Diagnostic>>,
    /// The paths of the modules that it imports. It is `None` if one could not be found.
    imports: Option<Vec<String>>,
    check: Option<BackgroundCheck>,
    results: Vec<Diagnostic>,
    is_published: bool,
}

struct Server<'h> {
    connection: Connection,
    workspace: Workspace<'h>,
    statuses: BTreeMap<String, DocumentStatus>,
    events: Sender<Event>,
    checks_started: u64,
    checks_on_save: bool,
    shows_progress: bool,
    is_shut_down: bool,
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::INCREMENTAL, "save": true },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "completionProvider": { "triggerCharacters": [":"] },
        "documentSymbolProvider": true,
        "semanticTokensProvider": { "legend": highlighting::legend(), "full": true },
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": [CodeActionKind::QUICKFIX] },
    })
}

pub fn run(connection: Connection, host: &dyn Host) -> Result<bool, Box<dyn Error + Send + Sync>> {
    let (id, client) = connection.initialize_start()?;
    let info = json!({ "name": "pant", "version": env!("CARGO_PKG_VERSION") });
    connection
        .initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": info }))?;
    let folders =
        client["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let folders =
        folders.chain([&client["rootUri"]]).filter_map(|uri| file_of(&uri.as_str()?.parse().ok()?));
    let (events, from_checks) = crossbeam_channel::unbounded();
    let mut server = Server {
        workspace: Workspace { host, folders: folders.collect(), documents: BTreeMap::new() },
        statuses: BTreeMap::new(),
        events,
        checks_started: 0,
        checks_on_save: client["initializationOptions"]["checkOnSave"] != false,
        shows_progress: client["capabilities"]["window"]["workDoneProgress"] == true,
        is_shut_down: false,
        connection,
    };
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        let options = json!({ "watchers": [{ "globPattern": "**/*.pant" }] });
        let watch = json!({ "id": "files", "method": notification::DidChangeWatchedFiles::METHOD, "registerOptions": options });
        let params = json!({ "registrations": [watch] });
        server.send(Request::new(
            "files".to_owned().into(),
            request::RegisterCapability::METHOD.into(),
            params,
        ));
    }
    loop {
        select! {
            recv(server.connection.receiver) -> message => match message {
                Ok(Message::Request(request)) => server.answer(request),
                Ok(Message::Notification(it)) if it.method != notification::Exit::METHOD => _ = server.take_in(it),
                Ok(Message::Response(_)) => {}
                Ok(Message::Notification(_)) | Err(_) => return Ok(server.is_shut_down),
            },
            recv(from_checks) -> event => server.on_check(event?),
        }
        // While the user types faster than this, only the latest text is analysed.
        if server.connection.receiver.is_empty() && from_checks.is_empty() {
            server.publish();
        }
    }
}

impl Server<'_> {
    fn send(&self, message: impl Into<Message>) {
        // An editor that has gone is noticed when its input ends.
        let _ = self.connection.sender.send(message.into());
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        use request::{
            CodeActionRequest, Completion, DocumentSymbolRequest, Formatting, GotoDefinition,
            HoverRequest, PrepareRenameRequest, References, Rename, Request,
            SemanticTokensFullRequest, Shutdown,
        };
        let workspace = &self.workspace;
        macro_rules! with {
            ($handler:expr) => {
                serde_json::from_value(params)
                    .map(|params| json!($handler(workspace, params)))
                    .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
            };
        }
        let result = match &*method {
            _ if self.is_shut_down => {
                Err((ErrorCode::InvalidRequest, "the server is shut down".into()))
            }
            HoverRequest::METHOD => with!(navigation::hover),
            GotoDefinition::METHOD => with!(navigation::definition),
            References::METHOD => with!(navigation::references),
            DocumentSymbolRequest::METHOD => with!(navigation::outline),
            Completion::METHOD => with!(completion::complete),
            SemanticTokensFullRequest::METHOD => with!(highlighting::tokens),
            Formatting::METHOD => with!(diagnostics::format),
            CodeActionRequest::METHOD => with!(diagnostics::quick_fixes),
            PrepareRenameRequest::METHOD => with!(rename::prepare),
            Rename::METHOD => serde_json::from_value(params)
                .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
                .and_then(|params| {
                    rename::rename(workspace, params).map_err(|why| (ErrorCode::RequestFailed, why))
                })
                .map(|edit| json!(edit)),
            Shutdown::METHOD => {
                self.statuses.clear();
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        };
        self.send(match result {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    /// A notification has no answer, so one that is malformed is dropped.
    fn take_in(&mut self, Notification { method, params }: Notification) -> Option<()> {
        use notification::{
            DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument,
            DidOpenTextDocument, DidSaveTextDocument, Notification, PublishDiagnostics,
            WorkDoneProgressCancel,
        };
        match &*method {
            DidOpenTextDocument::METHOD => {
                let DidOpenTextDocumentParams { text_document: opened } =
                    serde_json::from_value(params).ok()?;
                let path = path_of(&opened.uri);
                self.workspace.documents.insert(
                    path.clone(),
                    OpenDocument::new(opened.uri, opened.version, opened.text),
                );
                self.statuses.entry(path.clone()).or_default();
                self.outdate(&path);
            }
            DidChangeTextDocument::METHOD => {
                let change: DidChangeTextDocumentParams = serde_json::from_value(params).ok()?;
                let path = path_of(&change.text_document.uri);
                let document = self.workspace.documents.get_mut(&path)?;
                document.version = change.text_document.version;
                change.content_changes.into_iter().for_each(|edit| document.edit(edit));
                self.outdate(&path);
            }
            DidSaveTextDocument::METHOD if self.checks_on_save => {
                self.start_check(
                    &serde_json::from_value::<DidSaveTextDocumentParams>(params)
                        .ok()?
                        .text_document
                        .uri,
                )?;
            }
            DidCloseTextDocument::METHOD => {
                let uri = serde_json::from_value::<DidCloseTextDocumentParams>(params)
                    .ok()?
                    .text_document
                    .uri;
                let path = path_of(&uri);
                self.outdate(&path);
                self.workspace.documents.remove(&path);
                self.statuses.remove(&path);
                self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
                    uri,
                    Vec::new(),
                    None,
                ));
            }
            DidChangeWatchedFiles::METHOD => {
                for change in
                    serde_json::from_value::<DidChangeWatchedFilesParams>(params).ok()?.changes
                {
                    if self.workspace.document(&change.uri).is_none() {
                        self.outdate(&path_of(&change.uri));
                    }
                }
            }
            WorkDoneProgressCancel::METHOD => {
                let check = self
                    .statuses
                    .values_mut()
                    .find_map(|it| it.check.take_if(|it| params["token"] == token(it)));
                self.end_check(check);
            }
            _ => {}
        }
        Some(())
    }

    fn notify<N: notification::Notification>(&self, params: N::Params) {
        self.send(Notification::new(N::METHOD.into(), params));
    }

    /// Drops what was known of a file, and of each open document that may import it.
    fn outdate(&mut self, path: &str) {
        let mut cancelled = Vec::new();
        for (own, status) in &mut self.statuses {
            if own == path
                || status.imports.as_ref().is_none_or(|all| all.iter().any(|it| it == path))
            {
                cancelled.push(std::mem::take(status).check);
            }
        }
        cancelled.into_iter().for_each(|check| self.end_check(check));
    }

    fn publish(&mut self) {
        let mut unpublished = Vec::new();
        for (path, status) in self.statuses.iter_mut().filter(|(_, status)| !status.is_published) {
            let OpenDocument { uri, version, .. } = &self.workspace.documents[path];
            if let Some(analysis) =
                status.own.is_none().then(|| self.workspace.analyse(uri)).flatten()
            {
                let modules = || analysis.program.modules.iter().map(|(_, module)| module);
                let is_whole =
                    modules().flat_map(|module| &module.imports).all(|it| it.target.is_some());
                status.imports =
                    is_whole.then(|| modules().map(|it| it.source.path.clone()).collect());
                status.own = Some(diagnostics::of(&self.workspace, &analysis));
            }
            status.is_published = true;
            let all = status.own.iter().flatten().chain(&status.results).cloned().collect();
            unpublished.push(PublishDiagnosticsParams::new(uri.clone(), all, Some(*version)));
        }
        unpublished
            .into_iter()
            .for_each(|params| self.notify::<notification::PublishDiagnostics>(params));
    }

    fn start_check(&mut self, uri: &Uri) -> Option<()> {
        // The check must not be outdated by a change that came before it.
        self.publish();
        let (path, command) = (path_of(uri), self.workspace.host.check_command(&file_of(uri)?));
        let earlier = self.statuses.get_mut(&path)?.check.take();
        self.end_check(earlier);
        self.checks_started += 1;
        let check = BackgroundCheck::start(command, self.checks_started, self.events.clone());
        let check = check
            .map_err(|error| self.warn(format!("pant --check could not start: {error}")))
            .ok()?;
        if self.shows_progress {
            let method = request::WorkDoneProgressCreate::METHOD.into();
            self.send(Request::new(
                token(&check).into(),
                method,
                json!({ "token": token(&check) }),
            ));
            self.progress(
                &check,
                json!({ "kind": "begin", "title": "pant --check", "cancellable": true }),
            );
        }
        let status = self.statuses.get_mut(&path)?;
        (status.check, status.results, status.is_published) = (Some(check), Vec::new(), false);
        Some(())
    }

    fn on_check(&mut self, (number, message): Event) {
        let is_its = |status: &DocumentStatus| {
            status.check.as_ref().is_some_and(|check| check.number == number)
        };
        let Some((path, status)) = self.statuses.iter_mut().find(|(_, status)| is_its(status))
        else {
            return;
        };
        if let Some(message) = message {
            let lines = Lines::new(self.workspace.documents[path].source.text());
            status.results.extend(checking::CheckMessage::into_diagnostic(message, path, &lines));
            status.is_published = false;
            return;
        }
        let mut check = status.check.take();
        if check.as_mut().is_some_and(|check| !check.has_completed()) {
            self.warn("pant --check ended before it had all its results".into());
        }
        self.publish();
        self.end_check(check);
    }

    fn end_check(&self, check: Option<BackgroundCheck>) {
        check
            .iter()
            .filter(|_| self.shows_progress)
            .for_each(|it| self.progress(it, json!({ "kind": "end" })));
    }

    fn progress(&self, check: &BackgroundCheck, value: Value) {
        let method = notification::Progress::METHOD.into();
        self.send(Notification::new(method, json!({ "token": token(check), "value": value })));
    }

    fn warn(&self, message: String) {
        self.notify::<notification::ShowMessage>(ShowMessageParams {
            typ: MessageType::WARNING,
            message,
        });
    }
}

fn token(check: &BackgroundCheck) -> String {
    format!("check-{}", check.number)
}

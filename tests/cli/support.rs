//! Runs the real binary in a scratch folder, through pipes or on a terminal.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use nix::pty::{Winsize, openpty};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const SOUND: &str = "User.\nadmin? u: User => Bool.\n---\nsome u: User | admin? u.\n";
pub const MISSPELT: &str = "User.\nadmin? u: User => Bool.\n---\nsome u: User | admni? u.\n";
pub const COUNTER: &str =
    "n => Int.\n---\nall k: Nat | n + k > 0.\ninitially n = 0.\nwhere\n~> Up.\n---\nn' = n + 1.\n";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A folder of stand-ins for the programs that `pant` starts.
pub fn fakes() -> PathBuf {
    repository().join("tests/cli/fakes")
}

/// The arguments are separated by spaces.
pub fn pant_in(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pant"));
    command.args(arguments.split_whitespace()).current_dir(folder).stdin(Stdio::null());
    for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS", "PANT_PLUGIN_PATH"] {
        command.env_remove(variable);
    }
    command.env("TERM", "xterm");
    command
}

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The files at any depth in a folder, relative to it and in order.
    pub fn files_in(&self, folder: &str) -> Vec<String> {
        let folder = self.path(folder);
        let entries = WalkDir::new(&folder).sort_by_file_name().into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|file| file.path().strip_prefix(&folder).unwrap().display().to_string()).collect()
    }

    pub fn pant(&self, arguments: &str) -> Command {
        pant_in(self.0.path(), arguments)
    }

    /// Runs `pant` from a shell, after some commands such as `ulimit`.
    pub fn pant_after(&self, commands: &str, arguments: &str) -> Command {
        let (mut shell, script) =
            (Command::new("sh"), format!("{commands}; exec \"$0\" {arguments}"));
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_pant")]).current_dir(self.0.path());
        shell
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.pant(arguments).outcome()
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn assert_silent_success(self) {
        assert_eq!(self, Self::default());
    }

    /// Standard error, from a run that must have this status and no other output.
    #[track_caller]
    pub fn complaints(self, status: i32) -> String {
        assert_eq!((self.status, &*self.stdout), (status, ""), "{}", self.stderr);
        self.stderr
    }
}

pub trait CommandExt {
    fn typing(&mut self, text: &str) -> &mut Self;

    fn outcome(&mut self) -> Finished;

    /// All that the command writes to a terminal of 80 columns, escape codes included.
    fn screen(&mut self) -> String;
}

impl CommandExt for Command {
    fn typing(&mut self, text: &str) -> &mut Self {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file.rewind().unwrap();
        self.stdin(file)
    }

    fn outcome(&mut self) -> Finished {
        let output = self.output().unwrap();
        Finished {
            status: output.status.code().unwrap_or_else(|| panic!("killed: {output:?}")),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn screen(&mut self) -> String {
        let size = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(&size, None).unwrap();
        // Unlike the originals, copies are not inherited by what other tests start.
        let (master, slave) = (pty.master.try_clone().unwrap(), pty.slave.try_clone().unwrap());
        drop(pty);
        let mut child = self.stdout(slave.try_clone().unwrap()).stderr(slave).spawn().unwrap();
        self.stdout(Stdio::null()).stderr(Stdio::null());
        let mut bytes = Vec::new();
        // Linux reports the end of a terminal's output as an error.
        let _ = File::from(master).read_to_end(&mut bytes);
        child.wait().unwrap();
        String::from_utf8(bytes).unwrap().replace("\r\n", "\n")
    }
}

/// All that a client sends to start the language server and stop it in good order.
pub fn shortest_lsp_session() -> String {
    let messages = [
        r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}"#,
        r#"{"jsonrpc":"2.0","method":"initialized","params":{}}"#,
        r#"{"jsonrpc":"2.0","id":2,"method":"shutdown"}"#,
        r#"{"jsonrpc":"2.0","method":"exit"}"#,
    ];
    messages.map(|it| format!("Content-Length: {}\r\n\r\n{it}", it.len())).concat()
}

/// A pipe that nobody reads any more.
pub fn closed_pipe() -> io::PipeWriter {
    io::pipe().unwrap().1
}

/// A JSON Schema from `docs/schemas`.
pub struct PublishedSchema(boon::Schemas, boon::SchemaIndex);

impl PublishedSchema {
    /// The schema of something that `pant` writes.
    pub fn published<T: JsonSchema>(name: &str) -> Self {
        Self::matching::<T>(name, SchemaSettings::draft2020_12().for_serialize())
    }

    /// The schema of something that `pant` reads.
    pub fn published_for_input<T: JsonSchema>(name: &str) -> Self {
        Self::matching::<T>(name, SchemaSettings::draft2020_12().for_deserialize())
    }

    /// It must be the one that `T` derives. `INSTA_UPDATE=always` rewrites it.
    fn matching<T: JsonSchema>(name: &str, settings: SchemaSettings) -> Self {
        let path = Self::path(name);
        let derived = settings.into_generator().into_root_schema_for::<T>().to_value();
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            fs::write(&path, format!("{derived:#}\n")).unwrap();
        }
        assert!(Self::read(name) == derived, "{} is out of date", path.display());
        Self::named(name)
    }

    fn path(name: &str) -> PathBuf {
        repository().join(format!("docs/schemas/{name}.schema.json"))
    }

    fn read(name: &str) -> Value {
        serde_json::from_slice(&fs::read(Self::path(name)).unwrap()).unwrap()
    }

    pub fn named(name: &str) -> Self {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        compiler.add_resource("urn:pant:schema", Self::read(name)).unwrap();
        let index = compiler.compile("urn:pant:schema", &mut schemas).unwrap();
        Self(schemas, index)
    }

    pub fn check(&self, value: &Value) -> Result<(), String> {
        self.0.validate(value, self.1).map_err(|error| format!("{error:#}"))
    }
}

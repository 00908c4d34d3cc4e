//! The plugin's side of the ABI.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::error::Error;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{LazyLock, OnceLock};
use std::{ptr, slice};

use pant_ir::{Backend, Diagnostic, Options, Request, Response, Status, Transcript};
use pant_wire::abi::{ABI_VERSION, Bytes, FunctionTable};
use pant_wire::{IR_VERSION, message};

type Shared = Box<dyn Backend + Send>;

static BACKEND: OnceLock<LazyLock<Shared>> = OnceLock::new();

static TABLE: FunctionTable = FunctionTable {
    abi_version: ABI_VERSION,
    size: size_of::<FunctionTable>() as u32,
    ir_version: IR_VERSION,
    describe: Some(describe),
    run: Some(run),
    release: Some(release),
};

thread_local! {
    static LAST_PANIC: Cell<String> = const { Cell::new(String::new()) };
}

/// The backend is made on first use, where a panic can be caught.
pub fn register(make: fn() -> Shared) -> *const FunctionTable {
    BACKEND.get_or_init(|| LazyLock::new(make));
    // A plugin has its own copy of the standard library, so the hook of `pant` is not affected.
    panic::set_hook(Box::new(|info| LAST_PANIC.set(info.to_string().replace('\n', " "))));
    &TABLE
}

fn backend() -> &'static dyn Backend {
    &***BACKEND.get().expect("the table is only handed out after this is set")
}

fn hand_over(bytes: Vec<u8>) -> Bytes {
    Bytes { length: bytes.len(), data: Box::into_raw(bytes.into_boxed_slice()).cast() }
}

extern "C" fn describe() -> Bytes {
    hand_over(
        panic::catch_unwind(|| pant_wire::to_bytes(&backend().info()))
            .unwrap_or_else(|_| LAST_PANIC.take().into()),
    )
}

unsafe extern "C" fn run(request: Bytes) -> Bytes {
    // SAFETY: the ABI says that the request is valid for the length of this call.
    let request = unsafe { slice::from_raw_parts(request.data, request.length) };
    let transcript = Transcript::default();
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| answer(request, &transcript)));
    let response =
        outcome.unwrap_or_else(|_| Err(LAST_PANIC.take().into())).unwrap_or_else(|problem| {
            Response::refusal(
                Status::Failure,
                Diagnostic::error("plugin-failed", format!("the plugin failed: {problem}")),
            )
        });
    hand_over(pant_wire::to_bytes(&to_message(response, transcript.into_text())))
}

unsafe extern "C" fn release(bytes: Bytes) {
    // SAFETY: the ABI says that these are bytes from `hand_over`, and that they come back once.
    drop(unsafe {
        Box::from_raw(ptr::slice_from_raw_parts_mut(bytes.data.cast_mut(), bytes.length))
    });
}

fn answer(request: &[u8], transcript: &Transcript) -> Result<Response, Box<dyn Error>> {
    let message::Request { options, templates, stem, stems, program } =
        serde_json::from_str(str::from_utf8(request)?)?;
    let (program, module) = pant_wire::import(program, backend().info().stage)?;
    let options = &Options(options.into_owned());
    Ok(backend().run(
        &Request {
            term: None,
            program: &program,
            module,
            options,
            templates: &templates,
            stem: &stem,
            stems: &stems,
        },
        transcript,
    ))
}

fn to_message(
    Response { files, diagnostics, status }: Response,
    printed: String,
) -> message::Response {
    let files = files.into_iter().map(|file| message::File {
        path: file.path,
        contents: String::from_utf8(file.contents).map_or_else(
            |binary| message::Contents::Bytes(binary.into_bytes()),
            message::Contents::Text,
        ),
    });
    let diagnostics =
        diagnostics.into_iter().map(|Diagnostic { severity, code, message, span, help }| {
            let span = span.map(|span| (span.module.into_raw().into_u32(), span.start, span.end));
            message::Diagnostic { severity, code, message, span, help }
        });
    message::Response {
        printed,
        files: files.collect(),
        diagnostics: diagnostics.collect(),
        status,
    }
}

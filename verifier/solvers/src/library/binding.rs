//! A safe face on the part of cvc5's C API that runs SMT-LIB commands.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char};
use std::ptr;

use cvc5_sys::parser::{self, InputParser, SymbolManager};
use cvc5_sys::{InputLanguage, Solver, TermManager};

/// An object of cvc5's that is not null, and has no other owner. It cannot leave its thread.
struct Owned<T> {
    pointer: *mut T,
    delete: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// # Safety
    ///
    /// `pointer` is null or a new object, which `delete` frees.
    unsafe fn new(pointer: *mut T, delete: unsafe extern "C" fn(*mut T)) -> Result<Self, String> {
        if pointer.is_null() {
            return Err(last_error().err().unwrap_or_default());
        }
        Ok(Self { pointer, delete })
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the object is ours, and `delete` is the function that frees it.
        unsafe { (self.delete)(self.pointer) }
    }
}

/// Each field refers to later ones, so they must be dropped in this order.
pub struct Cvc5 {
    parser: Owned<InputParser>,
    symbols: Owned<SymbolManager>,
    solver: Owned<Solver>,
    _terms: Owned<TermManager>,
}

impl Cvc5 {
    pub fn new() -> Result<Self, String> {
        // SAFETY: each object is paired with its destructor, and is made from live objects that
        // are dropped after it, both here and in `Self`.
        unsafe {
            let terms = Owned::new(cvc5_sys::term_manager_new(), cvc5_sys::term_manager_delete)?;
            let solver = Owned::new(cvc5_sys::new(terms.pointer), cvc5_sys::delete)?;
            let symbols = parser::symbol_manager_new(terms.pointer);
            let symbols = Owned::new(symbols, parser::symbol_manager_delete)?;
            let parser = parser::parser_new(solver.pointer, symbols.pointer);
            let parser = Owned::new(parser, parser::parser_delete)?;
            Ok(Self { parser, symbols, solver, _terms: terms })
        }
    }

    /// Returns what the commands print.
    pub fn run(&mut self, commands: &str) -> Result<String, String> {
        let commands = CString::new(commands).map_err(|error| error.to_string())?;
        let (parser, language) = (self.parser.pointer, InputLanguage::SmtLib26);
        // The call that appends to the input is of no use: it drops all but the first two pieces.
        // SAFETY: the parser is live, and both strings end in NUL and outlive the parsing.
        unsafe { parser::parser_set_str_input(parser, language, commands.as_ptr(), c"".as_ptr()) };
        last_error()?;
        std::iter::from_fn(|| self.run_next().transpose()).collect()
    }

    /// Returns what the next command prints, or `None` at the end of the input.
    fn run_next(&mut self) -> Result<Option<String>, String> {
        let mut complaint = ptr::null();
        // SAFETY: the parser is live and has input, and `complaint` can be written to.
        let command = unsafe { parser::parser_next_command(self.parser.pointer, &mut complaint) };
        if !complaint.is_null() {
            // SAFETY: cvc5 has just pointed it at a message.
            return Err(unsafe { copy(complaint) });
        }
        last_error()?;
        if command.is_null() {
            return Ok(None);
        }
        // SAFETY: the command is new, and is released here, before the parser that made it.
        let command = unsafe { Owned::new(command, parser::cmd_release) }?;
        // SAFETY: all three are live, and the output is copied before the next call replaces it.
        let output = unsafe {
            copy(parser::cmd_invoke(command.pointer, self.solver.pointer, self.symbols.pointer))
        };
        last_error().map(|()| Some(output))
    }
}

/// Whether this thread's latest call failed.
fn last_error() -> Result<(), String> {
    // SAFETY: both only read this thread's error state, and the message is copied at once.
    unsafe { if cvc5_sys::has_error() { Err(copy(cvc5_sys::get_error_message())) } else { Ok(()) } }
}

/// # Safety
///
/// `text` is null or a live string that ends in NUL.
unsafe fn copy(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

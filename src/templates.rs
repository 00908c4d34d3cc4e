//! Reads the user's templates, and writes out the built-in ones to start from.

use std::path::Path;

use pant_ir::{Diagnostic, Options, Template};
use pant_markdown::TEMPLATES;

use crate::files::StagedFiles;
use crate::input::{files_in, read_file, unreadable};
use crate::terminal::Terminal;

pub const EXTENSION: &str = "hbs";

/// A file is the whole template. In a folder, each file is the template that it is named for.
pub fn read(options: &Options) -> Result<Vec<Template>, Diagnostic> {
    let template = |name: String, path: &Path| {
        read_file(path).map(|source| Template {
            name,
            text: source.text().into(),
            path: source.path,
        })
    };
    let mut templates = Vec::new();
    for given in options.all("template") {
        let path = Path::new(given);
        if !path.is_dir() {
            templates.push(template(Template::WHOLE.into(), path)?);
            continue;
        }
        let files = files_in(path, EXTENSION).map_err(|error| unreadable(given, &error))?;
        if files.is_empty() {
            return Err(unreadable(given, &format!("it has no `.{EXTENSION}` files")));
        }
        for file in files {
            templates.push(template(
                file.file_stem().unwrap_or_default().to_string_lossy().into(),
                &file,
            )?);
        }
    }
    Ok(templates)
}

pub fn print_defaults(folder: Option<&Path>, terminal: &Terminal) -> Result<(), Diagnostic> {
    let Some(folder) = folder else {
        let whole = TEMPLATES.iter().filter(|&&(name, _)| name == Template::WHOLE);
        whole.for_each(|(_, text)| terminal.write_output(text.as_bytes()));
        return Ok(());
    };
    let mut batch = StagedFiles::default();
    for (name, text) in TEMPLATES {
        let path = folder.join(name).with_extension(EXTENSION);
        if std::fs::read(&path).is_ok_and(|existing| existing != text.as_bytes()) {
            let problem = Diagnostic::error(
                "unwritable-output",
                format!("{} has been edited", path.display()),
            );
            return Err(problem.help("name another folder, so that the edits are not lost"));
        }
        batch.stage(&path, text.as_bytes())?;
    }
    batch.commit()
}

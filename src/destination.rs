//! Where a backend's files go.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use pant_ir::{Diagnostic, ModuleId, OutputFile, Program, Status, Template};

use crate::cli::{Cli, OutputFlags};
use crate::files::{self, StagedFiles};
use crate::input::Input;
use crate::overwrite::Protected;
use crate::terminal::Terminal;
use crate::usage::misuse;
use crate::{depfile, render};

/// After this long, a diff settles for being right rather than minimal.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

pub enum Destination<'a> {
    Terminal,
    File {
        path: &'a Path,
        depfile: Option<&'a Path>,
    },
    Folder {
        path: &'a Path,
        depfile: Option<&'a Path>,
    },
    /// Over each input.
    InPlace,
    /// As a diff against each input.
    Diff,
}

/// What a backend made of one input.
pub struct Product<'a> {
    pub input: &'a Input,
    pub program: &'a Program,
    pub module: ModuleId,
    pub files: Vec<OutputFile>,
}

impl<'a> Destination<'a> {
    pub fn new(cli: &'a Cli) -> Self {
        let OutputFlags { file, out_dir, write, diff, depfile, .. } = &cli.output;
        let depfile = depfile.as_deref();
        match (file, out_dir) {
            (Some(path), _) if path.as_os_str() != "-" => Self::File { path, depfile },
            (_, Some(path)) => Self::Folder { path, depfile },
            _ if *write => Self::InPlace,
            _ if *diff => Self::Diff,
            _ => Self::Terminal,
        }
    }

    pub fn accepts(&self, inputs: &[Input]) -> Result<(), Diagnostic> {
        match self {
            Self::File { .. } if inputs.len() > 1 => {
                Err(misuse("`-o` takes the output of one input")
                    .help("use `--out-dir` for several"))
            }
            Self::InPlace if inputs.iter().any(|input| input.path.is_none()) => {
                Err(misuse("`--write` cannot replace standard input"))
            }
            _ => Ok(()),
        }
    }

    /// Unless the products are `complete`, earlier output is left as it is, so that its parts
    /// still belong together. Each input is formatted on its own account.
    pub fn deliver(
        &self,
        products: &[Product<'_>],
        complete: bool,
        templates: &[Template],
        protected: &Protected<'_>,
        terminal: &Terminal,
    ) -> Result<Status, Diagnostic> {
        let changed = products.iter().filter_map(|product| {
            let (source, new) =
                (&product.program[product.module].source, &product.files.first()?.contents);
            (source.text().as_bytes() != new).then_some((product.input, source, new))
        });
        let mut status = Status::Success;
        match *self {
            Self::File { depfile, .. } | Self::Folder { depfile, .. } if complete => {
                self.write(products, depfile, templates, protected)?
            }
            Self::Terminal | Self::File { .. } | Self::Folder { .. } => {}
            Self::InPlace => {
                for (path, new) in
                    changed.filter_map(|(input, _, new)| Some((input.path.as_ref()?, new)))
                {
                    if let Err(problem) = files::replace_durably(path, new) {
                        terminal.report(&problem, None);
                        status = Status::Failure;
                    }
                }
            }
            Self::Diff => {
                for (_, source, new) in changed {
                    let (name, new) =
                        (render::printable(&source.path), String::from_utf8_lossy(new));
                    let diff = similar::TextDiff::configure()
                        .timeout(DIFF_PATIENCE)
                        .diff_lines(source.text(), &new);
                    terminal.write_output(
                        diff.unified_diff().header(&name, &name).to_string().as_bytes(),
                    );
                    status = Status::Failure;
                }
            }
        }
        Ok(status)
    }

    fn write(
        &self,
        products: &[Product<'_>],
        depfile: Option<&Path>,
        templates: &[Template],
        protected: &Protected<'_>,
    ) -> Result<(), Diagnostic> {
        let mut rules = Vec::new();
        let mut outputs = Vec::new();
        for product in products {
            let paths = product.files.iter().map(|file| self.path_of(file, product));
            let targets: Vec<_> = paths.collect::<Result<_, _>>()?;
            let maker = &*product.program[product.module].source.path;
            outputs.extend(
                targets
                    .iter()
                    .cloned()
                    .zip(&product.files)
                    .map(|(path, file)| (path, &*file.contents, maker)),
            );
            rules.push(depfile::MakeRule::new(targets, product, templates));
        }
        let dependencies =
            depfile.map(|path| depfile::text(&rules).map(|text| (path, text))).transpose()?;
        outputs.extend(
            dependencies
                .iter()
                .map(|(path, text)| (path.to_path_buf(), text.as_bytes(), "`--depfile`")),
        );

        let (mut batch, mut makers) = (StagedFiles::default(), HashMap::new());
        for (path, contents, maker) in outputs {
            let (real, shown) = (protected.permit(&path, contents)?, path.display());
            if let Some(rival) = makers.insert(real, maker) {
                return Err(refusal(format!("{rival} and {maker} would both write {shown}")));
            }
            batch.stage(&path, contents)?;
        }
        batch.commit()
    }

    fn path_of(&self, file: &OutputFile, product: &Product<'_>) -> Result<PathBuf, Diagnostic> {
        match *self {
            Self::Folder { path: folder, .. } => {
                let (relative, path) = (Path::new(&file.path), folder.join(&file.path));
                let is_plain = relative.file_name().is_some()
                    && relative
                        .components()
                        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
                let stays =
                    is_plain && files::real_path(&path).starts_with(files::real_path(folder));
                stays.then_some(path).ok_or_else(|| {
                    refusal(format!(
                        "the output path {:?} is outside the folder {}",
                        file.path,
                        folder.display()
                    ))
                })
            }
            Self::File { path, .. } if product.files.len() == 1 => Ok(path.into()),
            _ => Err(refusal(format!(
                "the backend made {} files, and `-o` takes one",
                product.files.len()
            ))
            .help("use `--out-dir`")),
        }
    }
}

fn refusal(message: String) -> Diagnostic {
    Diagnostic::error("unwritable-output", message)
}

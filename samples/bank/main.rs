//! Runs the bank, and writes its log to standard output:
//!
//! ```sh
//! cargo run -q --example bank -- --fault lost-update | pant samples/bank/bank.pant --trace -
//! ```

mod bank;

use std::io::{self, BufWriter};

use clap::Parser;

#[derive(Parser)]
struct Cli {
    #[arg(long, default_value = "10")]
    accounts: std::num::NonZeroUsize,
    #[arg(long, default_value_t = 1000)]
    steps: usize,
    #[arg(long)]
    fault: Option<bank::Fault>,
}

fn main() -> io::Result<()> {
    let Cli { accounts, steps, fault } = Cli::parse();
    match bank::run(BufWriter::new(io::stdout().lock()), accounts.get(), steps, fault) {
        // The checker stops reading at the first violation.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        spoilt => {
            spoilt?.into_iter().for_each(|step| eprintln!("The fault first struck at step {step}."))
        }
    }
    Ok(())
}

//! A small bank that logs each operation as a line for `pant --trace`.

use std::io::{self, Write};

use fastrand::Rng;
use serde_json::{Map, Value, json};

/// The bank starts to misbehave only after this many operations.
const GRACE: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Fault {
    /// A transfer credits a cached balance, and so undoes whatever came since it was read.
    LostUpdate,
    /// A transfer also takes a fee from an account that has no part in it.
    StrayWrite,
}

struct Bank<W> {
    balances: Vec<u64>,
    total: i64,
    /// Each account's balance when it was last paid by transfer.
    cache: Vec<u64>,
    /// The accounts that the current operation has written.
    written: Vec<usize>,
    log: W,
    steps: usize,
    fault: Option<Fault>,
    first_wrong_step: Option<usize>,
}

/// Serves random customers. Returns the first step that the fault spoilt, if there is one.
pub fn run(
    log: impl Write,
    accounts: usize,
    steps: usize,
    fault: Option<Fault>,
) -> io::Result<Option<usize>> {
    let (mut bank, mut rng) = (Bank::open(log, accounts, fault)?, Rng::with_seed(1));
    while bank.steps < steps {
        let (payer, payee, amount) =
            (rng.usize(..accounts), rng.usize(..accounts), rng.u64(1..=500));
        match rng.u8(..3) {
            0 => bank.deposit(payee, amount)?,
            1 => bank.withdraw(payer, amount)?,
            _ => bank.transfer(payer, payee, amount)?,
        }
    }
    bank.log.flush().map(|()| bank.first_wrong_step)
}

fn name(account: usize) -> String {
    format!("account-{account}")
}

impl<W: Write> Bank<W> {
    fn open(mut log: W, accounts: usize, fault: Option<Fault>) -> io::Result<Self> {
        let names = || (0..accounts).map(name);
        let state =
            json!({ "balance": Value::from_iter(names().map(|name| (name, 0))), "total": 0 });
        writeln!(
            log,
            "{}",
            json!({ "domains": { "Account": Value::from_iter(names()) }, "state": state })
        )?;
        let (balances, cache) = (vec![0; accounts], vec![0; accounts]);
        Ok(Self {
            balances,
            total: 0,
            cache,
            written: Vec::new(),
            log,
            steps: 0,
            fault,
            first_wrong_step: None,
        })
    }

    fn deposit(&mut self, payee: usize, amount: u64) -> io::Result<()> {
        self.store(payee, self.balances[payee] + amount);
        self.total += amount.cast_signed();
        self.record("Deposit", json!({ "payee": name(payee), "amount": amount }))
    }

    fn withdraw(&mut self, payer: usize, amount: u64) -> io::Result<()> {
        let Some(left) = self.balances[payer].checked_sub(amount) else { return Ok(()) };
        self.store(payer, left);
        self.total -= amount.cast_signed();
        self.record("Withdraw", json!({ "payer": name(payer), "amount": amount }))
    }

    fn transfer(&mut self, payer: usize, payee: usize, amount: u64) -> io::Result<()> {
        let left = self.balances[payer].checked_sub(amount).filter(|_| payer != payee);
        let Some(left) = left else { return Ok(()) };
        let (mut before, bystander) = (self.balances[payee], (payer + 1) % self.balances.len());
        match self.fault.filter(|_| self.steps >= GRACE) {
            Some(Fault::LostUpdate) if self.cache[payee] != before => {
                before = self.cache[payee];
                self.first_wrong_step.get_or_insert(self.steps + 1);
            }
            Some(Fault::StrayWrite) if bystander != payee && self.balances[bystander] > 0 => {
                self.store(bystander, self.balances[bystander] - 1);
                self.first_wrong_step.get_or_insert(self.steps + 1);
            }
            _ => {}
        }
        self.store(payer, left);
        self.store(payee, before + amount);
        self.cache[payee] = before + amount;
        self.record(
            "Transfer",
            json!({ "payer": name(payer), "payee": name(payee), "amount": amount }),
        )
    }

    /// Every write goes through here, so the log shows what the bank did, not what it meant to do.
    fn store(&mut self, account: usize, balance: u64) {
        self.balances[account] = balance;
        self.written.push(account);
    }

    fn record(&mut self, action: &str, args: Value) -> io::Result<()> {
        let written = self.written.drain(..).map(|it| (name(it), self.balances[it].into()));
        let changes = json!({ "balance": written.collect::<Map<_, _>>(), "total": self.total });
        self.steps += 1;
        writeln!(self.log, "{}", json!({ "action": action, "args": args, "changes": changes }))
    }
}

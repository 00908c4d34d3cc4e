//! A child process that is spoken to in lines, and that never outlives its owner.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Instant;

use crate::channel::{Channel, Silence};
use crate::threads::spawn_failure;

/// What a child is asked to echo at the end of each reply.
const MARKER: &str = "<end of reply>";

/// More than any model takes; past it, the child is taken to be printing nonsense.
const MAX_REPLY_BYTES: usize = 64 << 20;

/// The stack of a thread that only copies text.
const PIPE_STACK: usize = 256 << 10;

/// `None` once the program is shutting down, so that nothing new starts.
static RUNNING: Mutex<Option<Vec<Weak<Mutex<Child>>>>> = Mutex::new(Some(Vec::new()));

/// Kills and reaps every solver, for a signal handler that is about to end the program.
pub fn kill_all() {
    let running = lock(&RUNNING).take();
    running.iter().flatten().filter_map(Weak::upgrade).for_each(|child| kill(&mut lock(&child)));
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn kill(child: &mut Child) {
    // A wrapper script's own children are in its process group.
    #[cfg(unix)]
    if let Ok(None) = child.try_wait() {
        use nix::sys::signal::{Signal, killpg};
        let _ = killpg(nix::unistd::Pid::from_raw(child.id().cast_signed()), Signal::SIGKILL);
    }
    let _ = child.kill();
    let _ = child.wait();
}

/// Threads serve the three pipes, so that a stuck child can never block its owner.
pub struct Process {
    child: Arc<Mutex<Child>>,
    input: Sender<String>,
    replies: Receiver<String>,
    last_words: Receiver<String>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);

        let mut running = lock(&RUNNING);
        let running = running.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let mut child = command.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three were piped");
        };
        let child = Arc::new(Mutex::new(child));
        running.retain(|child| child.strong_count() > 0);
        running.push(Arc::downgrade(&child));

        let (input, to_write) = mpsc::channel::<String>();
        let (reply_sender, replies) = mpsc::sync_channel(16);
        let (word_sender, last_words) = mpsc::channel();
        let error_sender = word_sender.clone();
        // From here on, an early return kills the child.
        let process = Self { child, input, replies, last_words };
        serve(move || to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        serve(move || error_sender.send(lines(stderr).last().unwrap_or_default()))?;
        serve(move || {
            let mut reply = String::new();
            for line in lines(stdout) {
                let ends = line.trim().trim_matches('"') == MARKER;
                if !ends {
                    reply.extend([&line, "\n"]);
                }
                if (ends || reply.len() > MAX_REPLY_BYTES)
                    && reply_sender.send(std::mem::take(&mut reply)).is_err()
                {
                    return;
                }
            }
            let _ = word_sender.send(reply);
        })?;
        Ok(process)
    }

    /// Makes the child's allocations fail past this size. It is in time if nothing has been sent.
    #[cfg(target_os = "linux")]
    pub fn limit_memory(&self, megabytes: u32) -> io::Result<()> {
        use rustix::process::{Pid, Resource, Rlimit, prlimit};
        let (pid, bytes) = (Pid::from_child(&lock(&self.child)), Some(u64::from(megabytes) << 20));
        prlimit(Some(pid), Resource::Data, Rlimit { current: bytes, maximum: bytes })?;
        Ok(())
    }

    fn exit_status(&self) -> Silence {
        let grace = std::time::Duration::from_millis(200);
        let words = std::iter::from_fn(|| self.last_words.recv_timeout(grace).ok());
        let output = words.collect();
        let mut child = lock(&self.child);
        kill(&mut child);
        let status = child.wait().map_or_else(|error| error.to_string(), |end| end.to_string());
        Silence::Ended { status, output }
    }
}

impl Channel for Process {
    /// The deadline is kept by killing the child.
    fn send(&self, commands: String, _: Instant) {
        let _ = self.input.send(format!("{commands}(echo \"{MARKER}\")\n"));
    }

    fn receive(&self, deadline: Instant) -> Result<String, Silence> {
        let left = deadline.saturating_duration_since(Instant::now());
        self.replies.recv_timeout(left).map_err(|error| match error {
            RecvTimeoutError::Timeout => Silence::TimedOut,
            RecvTimeoutError::Disconnected => self.exit_status(),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill(&mut lock(&self.child));
    }
}

fn serve<T: Send + 'static>(pipe: impl FnOnce() -> T + Send + 'static) -> io::Result<()> {
    let thread = thread::Builder::new().stack_size(PIPE_STACK).spawn(pipe);
    thread.map(drop).map_err(|error| io::Error::other(spawn_failure(&error).message))
}

fn lines(pipe: impl io::Read) -> impl Iterator<Item = String> {
    let lines = BufReader::new(pipe).split(b'\n').map_while(Result::ok);
    lines.map(|line| String::from_utf8_lossy(&line).into_owned())
}

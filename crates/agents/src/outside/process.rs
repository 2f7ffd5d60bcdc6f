//! A child process that is spoken to in lines, and can neither block its parent nor outlive it.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::{Clock, Fault};

/// The longest line that is read, blank lines before it included.
const MAX_LINE: u64 = 1 << 20;
/// How much of the standard error is kept.
const STDERR_TAIL: usize = 2000;
/// How long a process has to end by itself.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Process {
    child: Child,
    _group: Group,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Result<String, Fault>>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when the standard error has been read to its end.
    stderr_open: Receiver<()>,
    has_answered: bool,
}

impl Process {
    /// Starts a command in the system's shell.
    pub fn start(command: &str) -> io::Result<Process> {
        let (group, mut shell) = Group::with_shell()?;
        shell.arg(command).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Python holds back what it prints to a pipe, which would look like a hang.
        let mut child = shell.env("PYTHONUNBUFFERED", "1").spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), errors) = pipes.expect("all three are piped");

        let (input, to_write) = mpsc::channel::<Vec<u8>>();
        let (lines, output) = mpsc::sync_channel(8);
        let (open, stderr_open) = mpsc::channel();
        let stderr = Arc::<Mutex<VecDeque<u8>>>::default();
        let (tail, input) = (stderr.clone(), Some(input));
        let process = Process {
            child,
            _group: group,
            input,
            output,
            stderr,
            stderr_open,
            has_answered: false,
        };
        let helper = || thread::Builder::new().stack_size(128 << 10);
        helper().spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        helper().spawn(move || read_lines(stdout, &lines))?;
        helper().spawn(move || keep_tail(errors, &tail, open))?;
        Ok(process)
    }

    /// Queues bytes for its standard input.
    pub fn send(&self, bytes: Vec<u8>) {
        let _ = self.input.as_ref().map(|input| input.send(bytes));
    }

    /// The next line that is not blank.
    pub fn read(&mut self, clock: &Clock) -> Result<String, Fault> {
        let line = clock.wait(&self.output, !self.has_answered)?;
        self.has_answered = true;
        line.unwrap_or_else(|| {
            let _ = self.stderr_open.recv_timeout(GRACE);
            Err(match self.exit_status() {
                Some(status) => Fault::lasting(format_args!("it ended ({status})")),
                None => Fault::lasting("it closed its standard output"),
            })
        })
    }

    /// A line that is waiting already.
    pub fn unread(&self) -> Option<Result<String, Fault>> {
        self.output.try_recv().ok()
    }

    /// The end of its standard error so far.
    pub fn stderr(&self) -> String {
        // What it wrote just before its answer may still be in the pipe.
        let _ = self.stderr_open.recv_timeout(Duration::from_millis(1));
        let mut tail = self.stderr.lock().expect("no holder panics");
        String::from_utf8_lossy(tail.make_contiguous()).trim_end().to_owned()
    }

    /// Whether it has ended as a shell does that cannot find or run its command.
    pub fn was_not_found(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(status)) if matches!(status.code(), Some(126 | 127)))
    }

    /// Closes its input, and gives it a moment to end by itself.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.input = None;
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < GRACE => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read_lines(stdout: impl Read, lines: &SyncSender<Result<String, Fault>>) -> Option<()> {
    let mut stdout = BufReader::new(stdout);
    loop {
        let (mut limited, mut line) = (stdout.by_ref().take(MAX_LINE), Vec::new());
        loop {
            line.clear();
            let read = limited.read_until(b'\n', &mut line).ok()?;
            if limited.limit() == 0 {
                return lines.send(Err(Fault::lasting("it wrote 1 MiB with no answer in it"))).ok();
            } else if read == 0 {
                return None;
            } else if !line.trim_ascii().is_empty() {
                break;
            }
        }
        lines.send(Ok(String::from_utf8_lossy(line.trim_ascii()).into_owned())).ok()?;
    }
}

fn keep_tail(mut stderr: impl Read, tail: &Mutex<VecDeque<u8>>, _open: Sender<()>) {
    let mut buffer = vec![0; 1 << 14];
    while let Ok(read @ 1..) = stderr.read(&mut buffer) {
        let mut tail = tail.lock().expect("no holder panics");
        tail.extend(&buffer[..read]);
        let excess = tail.len().saturating_sub(STDERR_TAIL);
        tail.drain(..excess);
    }
}

/// A process group, led by a shell that kills the whole group when a pipe from this process
/// closes. So the agent's own children end too, even if this process is killed outright. The
/// terminal's Ctrl-C does not reach the group.
#[cfg(unix)]
struct Group(Child);

#[cfg(unix)]
impl Group {
    fn with_shell() -> io::Result<(Group, Command)> {
        use std::os::unix::process::CommandExt;

        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        let leader =
            leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let mut shell = Command::new("/bin/sh");
        shell.arg("-c").process_group(leader.id() as i32);
        Ok((Group(leader), shell))
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // A fork of this process may hold the pipe open, so closing it is not enough.
        let _ = self.0.stdin.take().map(|mut pipe| pipe.write_all(b"\n"));
        let _ = self.0.wait();
    }
}

#[cfg(not(unix))]
struct Group;

#[cfg(not(unix))]
impl Group {
    fn with_shell() -> io::Result<(Group, Command)> {
        let mut shell = Command::new("cmd");
        shell.arg("/C");
        Ok((Group, shell))
    }
}

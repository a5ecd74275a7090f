//! A program with all that it starts, which does not outlive this process.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

/// How long a program that is asked to end may take.
const GRACE: Duration = Duration::from_secs(3);

pub(super) struct Group {
    program: Child,
    guard: Guard,
}

impl Group {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        let guard = Guard::over(&mut command)?;
        Ok(Self { program: command.spawn()?, guard })
    }

    /// How the program has ended, if it has.
    pub(super) fn status(&mut self) -> Option<ExitStatus> {
        self.program.try_wait().ok().flatten()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let (was_asked, start) = (self.guard.ask_to_end(), Instant::now());
        while was_asked && self.status().is_none() && start.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(5));
        }
        // These fail only if it has already gone.
        let _ = self.program.kill();
        let _ = self.program.wait();
    }
}

/// The leader of the program's process group. It ends the group when we tell it to, or when its
/// input closes because we were killed, which no code in this process could react to.
#[cfg(unix)]
struct Guard(Child);

#[cfg(unix)]
impl Guard {
    /// The whole of what the shell sees: no word of the user's gets there.
    const SCRIPT: &str =
        "trap '' HUP INT TERM; read line; kill -s TERM 0; read line || sleep 3; kill -s KILL 0";

    fn over(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", Self::SCRIPT]).process_group(0);
        let guard =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(guard.id() as i32);
        Ok(Self(guard))
    }

    fn ask_to_end(&mut self) -> bool {
        self.tell(b"\n")
    }

    fn tell(&mut self, lines: &[u8]) -> bool {
        self.0.stdin.as_mut().is_some_and(|input| io::Write::write_all(input, lines).is_ok())
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        self.tell(b"\n\n");
        // It has killed itself with the rest.
        let _ = self.0.wait();
    }
}

/// Elsewhere only the program itself is ended, and only if this process ends in good order.
#[cfg(not(unix))]
struct Guard;

#[cfg(not(unix))]
impl Guard {
    fn over(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    fn ask_to_end(&mut self) -> bool {
        false
    }
}

//! Agents that speak MJAI on their standard streams.
//!
//! Bots differ in whether a line holds an event or a list of them, and in whether they answer lines
//! that ask nothing. A bot that is given the wrong form may crash, wait or pass, so a greeting tells
//! nothing. The dialect is the one in which it can play the first move of a trial game.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use shiai_logs::Opinion;
use shiai_logs::mjai::{Json, read_action, read_opinion};
use shiai_riichi::{Event, PerSeat, Rules, Seat, Table, View};

use super::process::Process;
use super::{Ask, Chair, Clock, Driver, Fault, Options};

pub(crate) fn load(command: &str, options: &Options) -> Arc<dyn Driver> {
    Arc::new(Mjai {
        command: command.into(),
        options: options.clone(),
        clock: Clock::new(options),
        trial: OnceLock::new(),
        idle: Mutex::default(),
    })
}

struct Mjai {
    command: String,
    options: Options,
    clock: Clock,
    trial: OnceLock<Trial>,
    /// Processes between two games, by the seat that they were started for.
    idle: Mutex<PerSeat<Vec<Process>>>,
}

#[derive(Clone, Copy)]
struct Dialect {
    /// Whether a line holds a list of events.
    batched: bool,
    /// Whether it answers `start_game`.
    greets: bool,
    /// Whether it answers every other line that asks nothing.
    acknowledges: bool,
}

/// How a bot did in the trial game.
struct Trial {
    dialect: Dialect,
    moved: Move,
    answers: usize,
    fault: Option<Fault>,
    /// Whether the shell could not find or run the command.
    missing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Move {
    None,
    Illegal,
    Legal,
}

impl Dialect {
    /// Sends a seat's news, of which the last asks for a move if `asks` is set. Returns the number
    /// of answers that are due.
    fn send(self, process: &Process, chair: &Chair, asks: bool) -> usize {
        // As on mjai.app, a list ends with the start of a game and with the end of a round.
        let ends_line =
            |event: &Event| !self.batched || matches!(event, Event::StartGame | Event::EndRound);
        let (mut text, mut due) = (Vec::new(), 0);
        let mut lines = chair.news.split_inclusive(ends_line).peekable();
        while let Some(events) = lines.next() {
            let is_question = asks && lines.peek().is_none();
            let is_greeting = events[0] == Event::StartGame;
            due += usize::from(is_question || self.acknowledges || (is_greeting && self.greets));
            for (index, event) in events.iter().enumerate() {
                text.extend(self.batched.then_some(if index == 0 { b'[' } else { b',' }));
                Json::for_seat(event, chair.rules.players(), chair.seat).write(&mut text);
                text.pop();
                if is_greeting {
                    let names = &["0", "1", "2", "3"][..chair.rules.players().count()];
                    text.extend(format!(r#","names":{}"#, serde_json::json!(names)).bytes());
                }
                // Mortal would otherwise answer whenever its own rules allow a move.
                if !self.batched && !is_question {
                    text.extend(br#","can_act":false"#);
                }
                text.push(b'}');
            }
            text.extend(if self.batched { &b"]\n"[..] } else { b"\n" });
        }
        process.send(text);
        due
    }
}

/// Reads an answer, and says whether it is a move rather than `none`. Anything but an MJAI object
/// is a lasting fault, since later answers could no longer be matched to their questions.
fn read(process: &mut Process, clock: &Clock) -> Result<(String, bool), Fault> {
    let line = process.read(clock)?;
    match serde_json::from_str::<serde_json::Value>(&line).unwrap_or_default()["type"].as_str() {
        Some(kind) => Ok((line, kind != "none")),
        None => Err(Fault::lasting(format_args!(
            "it wrote something that is no MJAI action to its standard output: {line:.200}"
        ))),
    }
}

impl Mjai {
    fn start(&self, seat: Seat) -> Result<Process, Fault> {
        Process::start(&self.command.replace("{seat}", &seat.index().to_string()))
            .map_err(|error| Fault::lasting(format_args!("it could not be started: {error}")))
    }

    /// Tries both forms of line at once, since a bot may wait for ever in the wrong one.
    fn trial(&self, rules: &Rules) -> &Trial {
        self.trial.get_or_init(|| {
            let options = Options { stop: Arc::default(), ..self.options.clone() };
            let patient = Clock::new(&Options { timeout: Duration::MAX, ..self.options.clone() });
            let (done, results) = mpsc::channel();
            let mut trials = Vec::new();
            thread::scope(|scope| {
                for (batched, done) in [(false, done.clone()), (true, done)] {
                    let clock = Clock::new(&options);
                    scope.spawn(move || drop(done.send(self.try_form(rules, batched, &clock))));
                }
                while trials.iter().all(|trial: &Trial| trial.moved != Move::Legal)
                    && let Ok(Some(trial)) = patient.wait(&results, false)
                {
                    trials.push(trial);
                }
                options.stop.store(true, Relaxed);
            });
            trials.extend(results);
            trials.sort_by_key(|trial| (trial.moved, trial.answers, trial.dialect.batched));
            let mut best = trials.pop().expect("both forms were tried");
            // A bot that fails in both forms may have its real error in either.
            if let (0, Some(fault), Some(other)) =
                (best.answers, &mut best.fault, trials.pop().and_then(|trial| trial.fault))
                && (&fault.cause, &fault.stderr) != (&other.cause, &other.stderr)
            {
                fault.cause = format!("given lists of events {fault}; given single events {other}");
                fault.stderr = [&*fault.stderr, &*other.stderr].join("\n").trim().into();
            }
            best
        })
    }

    fn try_form(&self, rules: &Rules, batched: bool, clock: &Clock) -> Trial {
        let dialect = Dialect { batched, greets: true, acknowledges: true };
        let mut trial =
            Trial { dialect, moved: Move::None, answers: 0, fault: None, missing: false };
        let mut chair = Chair::new(*rules, Seat::ALL[0], 0);
        let table = Table::new(*rules, 0, &mut chair.news);
        let mut process = match self.start(chair.seat) {
            Ok(process) => process,
            Err(fault) => return Trial { fault: Some(fault), missing: true, ..trial },
        };
        let lines = dialect.send(&process, &chair, true);
        while trial.answers < lines && trial.moved == Move::None {
            match read(&mut process, clock) {
                Ok((_, false)) => {}
                Ok((line, true)) => {
                    let is_legal = read_action(&table.view(chair.seat), &line).is_ok();
                    trial.moved = if is_legal { Move::Legal } else { Move::Illegal };
                    trial.dialect.greets = trial.answers > 0;
                    trial.dialect.acknowledges = trial.answers == lines - 1;
                }
                Err(fault) => {
                    let fault = Some(Fault { stderr: process.stderr(), ..fault });
                    return Trial { fault, missing: process.was_not_found(), ..trial };
                }
            }
            trial.answers += 1;
        }
        trial
    }

    fn answer(&self, view: &View, chair: &mut Chair) -> Result<Opinion, Fault> {
        let trial = self.trial(&chair.rules);
        if let (0, Some(fault)) = (trial.answers, &trial.fault) {
            let hint = match self.command.contains("{seat}") {
                true => "",
                false => " (if it takes its seat as an argument, put {seat} in its command)",
            };
            let cause = format!("in a trial before the first game, {fault}{hint}");
            return Err(Fault { cause, ..fault.clone() });
        }
        let ask = |mut process: Process, chair: &mut Chair| {
            let answer = self.ask(&mut process, trial.dialect, view, chair);
            let answer = answer.map_err(|fault| Fault { stderr: process.stderr(), ..fault });
            *chair.memory() = Some(process);
            answer
        };
        if let Some(process) = chair.memory().take() {
            return ask(process, chair);
        }
        self.clock.check()?;
        let idle = self.idle.lock().expect("no holder panics")[chair.seat].pop();
        // A bot may well end with its game, and that shows only now.
        match idle.map(|process| ask(process, chair)) {
            None | Some(Err(Fault { lasting: true, .. })) => ask(self.start(chair.seat)?, chair),
            Some(answer) => answer,
        }
    }

    fn ask(
        &self,
        process: &mut Process,
        dialect: Dialect,
        view: &View,
        chair: &Chair,
    ) -> Result<Opinion, Fault> {
        if let Some(line) = process.unread().transpose()? {
            return Err(Fault::lasting(format_args!("it wrote a line unasked: {line:.200}")));
        }
        let mut line = String::new();
        for _ in 0..dialect.send(process, chair, true) {
            line = read(process, &self.clock)?.0;
        }
        read_opinion(view, &line)
            .map_err(|error| Fault::new(format_args!("it answered {line:.200}: {error}")))
    }
}

impl Driver for Mjai {
    fn check(&self, rules: &Rules) -> Result<(), String> {
        match self.trial(rules) {
            Trial { missing: true, fault: Some(fault), .. } => {
                Err(fault.stderr.lines().last().unwrap_or(&fault.cause).into())
            }
            _ => Ok(()),
        }
    }

    fn games_at_once(&self) -> Option<usize> {
        Some(1)
    }

    fn decide(&self, asks: &mut [Ask]) -> Vec<Result<Opinion, Fault>> {
        asks.iter_mut().map(|ask| self.answer(&ask.view, ask.chair)).collect()
    }

    fn leave(&self, chair: &mut Chair) {
        let Some(mut process) = chair.memory::<Process>().take() else { return };
        self.clock.forgive();
        let due = self.trial(&chair.rules).dialect.send(&process, chair, false);
        if !self.options.reuse_processes {
            process.exit_status();
        } else if (0..due).all(|_| process.read(&self.clock).is_ok()) {
            self.idle.lock().expect("no holder panics")[chair.seat].push(process);
        }
    }
}

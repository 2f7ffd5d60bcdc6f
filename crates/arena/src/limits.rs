//! The limits that are not settings. `docs/arena.md` states them.

use std::time::Duration;

/// The bytes of one message from a bot.
pub const MESSAGE_BYTES: usize = 64 << 10;
/// The bytes that may wait to be sent to a bot, beyond what the operating system holds.
pub const SEND_QUEUE_BYTES: usize = 256 << 10;
/// Messages that answer no open request, pings included: how many at once, and in a second.
pub const UNASKED_BURST: f32 = 100.0;
pub const UNASKED_PER_SECOND: f32 = 20.0;
/// The chombos of one bot in one game. Four bots could otherwise take turns for ever.
pub const CHOMBOS: u8 = 10;
/// After this long without a word a bot is pinged, and after the second it is dropped.
pub const PING_AFTER: Duration = Duration::from_secs(20);
pub const SILENCE: Duration = Duration::from_secs(90);

/// HTTP connections at once. A bot's counts only until its handshake is done.
pub const HTTP_CONNECTIONS: usize = 4096;
/// The time to send a request's head, and the time for its body and the answer.
pub const HTTP_PATIENCE: Duration = Duration::from_secs(15);
/// The life of an HTTP connection.
pub const HTTP_LIFE: Duration = Duration::from_secs(300);
pub const HEAD_BYTES: usize = 32 << 10;
pub const FORM_BYTES: usize = 4 << 10;

/// The characters of a bot's name.
pub const NAME_CHARS: usize = 40;
/// The bots that an account may retire.
pub const RETIRED_PER_ACCOUNT: usize = 50;

//! A bot's socket, held to the limits. Nothing here ever waits for the bot.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Bytes, Error, Message, Utf8Bytes};

use super::frames;
use crate::limits;

/// Why a link ended before its game did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Lost {
    #[error("the bot disconnected")]
    Closed,
    #[error("a message was over the limit of {} bytes", limits::MESSAGE_BYTES)]
    TooLong,
    #[error(
        "the bot sent more than {} messages a second that answer no open request",
        limits::UNASKED_PER_SECOND
    )]
    Flood,
    #[error("the bot does not read what it is sent")]
    Unread,
    #[error("the bot answered no ping for {} seconds", limits::SILENCE.as_secs())]
    Silent,
    #[error("the bot committed {} chombos in one game", limits::CHOMBOS)]
    Chombos,
}

impl Lost {
    /// A word for metrics.
    pub fn label(self) -> &'static str {
        ["closed", "too_long", "flood", "unread", "silent", "chombos"][self as usize]
    }
}

/// A socket that ends when a message takes too many bytes. Empty fragments count here, and nowhere else.
struct Metered {
    socket: TcpStream,
    since_message: usize,
}

impl AsyncRead for Metered {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buf: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.since_message > 2 * limits::MESSAGE_BYTES {
            return Poll::Ready(Err(io::ErrorKind::FileTooLarge.into()));
        }
        let before = buf.filled().len();
        let read = Pin::new(&mut self.socket).poll_read(cx, buf);
        self.since_message += buf.filled().len() - before;
        read
    }
}

impl AsyncWrite for Metered {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buf: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(cx, buf)
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(cx)
    }
}

pub struct Link {
    socket: WebSocketStream<Metered>,
    /// Whether frames wait to be written. All that one step brings go out in one system call.
    dirty: bool,
    lost: Option<Lost>,
    heard: Instant,
    pinged: Instant,
    /// How many unasked messages it may still send, and when that was worked out.
    allowance: (f32, Instant),
}

impl Link {
    pub async fn new(upgraded: Upgraded) -> Option<Link> {
        let parts = upgraded.downcast::<TokioIo<TcpStream>>().ok()?;
        // The system would else hold megabytes for a bot that does not read.
        let _ = SockRef::from(parts.io.inner()).set_send_buffer_size(limits::SEND_QUEUE_BYTES / 4);
        let config = WebSocketConfig::default()
            .read_buffer_size(1024)
            .write_buffer_size(limits::SEND_QUEUE_BYTES / 4)
            .max_write_buffer_size(limits::SEND_QUEUE_BYTES)
            .max_frame_size(Some(limits::MESSAGE_BYTES))
            .max_message_size(Some(limits::MESSAGE_BYTES));
        let (socket, early) =
            (Metered { socket: parts.io.into_inner(), since_message: 0 }, parts.read_buf);
        let socket =
            WebSocketStream::from_partially_read(socket, early.into(), Role::Server, Some(config));
        let now = Instant::now();
        let allowance = (limits::UNASKED_BURST, now);
        Some(Link {
            socket: socket.await,
            dirty: false,
            lost: None,
            heard: now,
            pinged: now,
            allowance,
        })
    }

    /// Queues a frame of JSON. A failure is reported by the next [`poll`](Self::poll).
    pub fn send(&mut self, json: impl Into<Bytes>) {
        self.queue(Message::Text(Utf8Bytes::try_from(json.into()).expect("JSON is UTF-8")));
    }

    fn queue(&mut self, message: Message) {
        self.dirty = true;
        if self.lost.is_none() {
            // The stream takes frames until its buffer is at the limit, whether it is ready or not.
            self.lost = self.socket.start_send_unpin(message).err().map(cause);
        }
    }

    /// Writes as much of the queue as the socket takes now.
    pub fn flush(&mut self, cx: &mut Context) {
        if self.dirty
            && let Poll::Ready(done) = self.socket.poll_flush_unpin(cx)
        {
            self.dirty = false;
            self.lost = self.lost.or(done.err().map(cause));
        }
    }

    /// The next text or binary message.
    pub fn poll(&mut self, cx: &mut Context) -> Poll<Result<Bytes, Lost>> {
        loop {
            if let Some(lost) = self.lost {
                return Poll::Ready(Err(lost));
            }
            let message = ready!(self.socket.poll_next_unpin(cx));
            (self.heard, self.socket.get_mut().since_message) = (Instant::now(), 0);
            match message {
                Some(Ok(Message::Text(text))) => return Poll::Ready(Ok(text.into())),
                Some(Ok(Message::Binary(bytes))) => return Poll::Ready(Ok(bytes)),
                Some(Ok(Message::Close(_))) | None => self.lost = Some(Lost::Closed),
                Some(Ok(_)) => self.count_unasked(),
                Some(Err(error)) => self.lost = Some(cause(error)),
            }
        }
    }

    /// When the last message was read.
    pub fn heard(&self) -> Instant {
        self.heard
    }

    /// Counts the last message against the rate limit.
    pub fn count_unasked(&mut self) {
        let (left, since) = self.allowance;
        let earned = (self.heard - since).as_secs_f32() * limits::UNASKED_PER_SECOND;
        self.allowance = ((left + earned).min(limits::UNASKED_BURST) - 1.0, self.heard);
        if self.allowance.0 < 0.0 {
            self.lost.get_or_insert(Lost::Flood);
        }
    }

    /// Pings a quiet bot, and gives up on a silent one.
    pub fn check_pulse(&mut self, now: Instant) {
        if now - self.heard > limits::SILENCE {
            self.lost.get_or_insert(Lost::Silent);
        } else if now - self.heard.max(self.pinged) > limits::PING_AFTER {
            self.pinged = now;
            self.queue(Message::Ping(Bytes::new()));
        }
    }

    /// Says why the connection ends, and ends it.
    pub async fn refuse(mut self, error: &str, code: CloseCode) {
        let was_lost = self.lost.take();
        self.send(frames::error(error));
        self.lost = was_lost;
        self.close(code).await;
    }

    /// Ends a link that was lost.
    pub async fn abandon(self, lost: Lost) {
        match lost {
            Lost::Closed => self.close(CloseCode::Normal).await,
            Lost::TooLong => self.refuse(&lost.to_string(), CloseCode::Size).await,
            _ => self.refuse(&lost.to_string(), CloseCode::Policy).await,
        }
    }

    /// Sends what is queued and closes. It waits a little for the bot to do the same, since a socket
    /// that is dropped with unread bytes can take the last frames with it.
    pub async fn close(mut self, code: CloseCode) {
        let goodbye = async {
            let _ = self.socket.close(Some(CloseFrame { code, reason: "".into() })).await;
            if self.lost.is_some_and(|lost| lost != Lost::Closed) {
                return sleep(Duration::from_secs(1)).await;
            }
            while poll_fn(|cx| self.poll(cx)).await.is_ok() {
                self.count_unasked();
            }
            let _ = self.socket.flush().await;
        };
        let _ = timeout(Duration::from_secs(3), goodbye).await;
    }
}

fn cause(error: Error) -> Lost {
    match error {
        Error::Capacity(_) => Lost::TooLong,
        Error::Io(error) if error.kind() == io::ErrorKind::FileTooLarge => Lost::TooLong,
        Error::WriteBufferFull(_) => Lost::Unread,
        _ => Lost::Closed,
    }
}

//! The client's WebSocket.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use tungstenite::client::IntoClientRequest;
use tungstenite::http::{HeaderValue, header};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Error, HandshakeError, Message, Utf8Bytes, WebSocket};
use url::Url;

const PATIENCE: Duration = Duration::from_secs(20);
/// How long one read waits.
const BEAT: Duration = Duration::from_millis(100);

/// How one connection failed.
pub enum Broken {
    Retry(String),
    /// As `Retry` if the arena has worked before, and else fatal.
    Unfit(String),
    Inactive,
    Fatal(String),
    Stopped,
}

pub struct Socket {
    inner: WebSocket<MaybeTlsStream<TcpStream>>,
    /// Since when the arena has been waited for, and whether it has been pinged since.
    quiet: Option<(Instant, bool)>,
}

fn dial(url: &Url) -> io::Result<TcpStream> {
    let mut stream = Err(ErrorKind::NotFound.into());
    for address in url.socket_addrs(|| None)? {
        stream = stream.or_else(|_: io::Error| TcpStream::connect_timeout(&address, PATIENCE / 2));
    }
    let stream = stream?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    Ok(stream)
}

fn lost(cause: impl std::fmt::Display) -> Broken {
    Broken::Retry(format!("the connection was lost: {cause}"))
}

impl Socket {
    /// It follows no redirect, which could take the token elsewhere.
    pub fn connect(url: &Url, authorization: &HeaderValue) -> Result<Socket, Broken> {
        let place = format!("{}{}", url.origin().ascii_serialization(), url.path());
        let cannot = |cause: &dyn std::fmt::Display| format!("cannot connect to {place}: {cause}");
        let mut request =
            url.as_str().into_client_request().map_err(|error| Broken::Fatal(cannot(&error)))?;
        request.headers_mut().insert(header::AUTHORIZATION, authorization.clone());
        let streams = dial(url).and_then(|stream| Ok((stream.try_clone()?, stream)));
        let (handle, stream) = streams.map_err(|error| Broken::Retry(cannot(&error)))?;
        let config = WebSocketConfig::default().read_buffer_size(16 << 10);
        match tungstenite::client_tls_with_config(request, stream, Some(config), None) {
            Ok((inner, _)) => handle
                .set_read_timeout(Some(BEAT))
                .map(|()| Socket { inner, quiet: None })
                .map_err(lost),
            Err(HandshakeError::Interrupted(_)) => {
                Err(Broken::Retry(cannot(&"it does not answer")))
            }
            Err(HandshakeError::Failure(error)) => Err(match &error {
                Error::Http(response) => match response.status().as_u16() {
                    401 | 403
                        if str::from_utf8(response.body().as_deref().unwrap_or_default())
                            .is_ok_and(|body| body.contains("inactive")) =>
                    {
                        Broken::Inactive
                    }
                    401 | 403 => {
                        Broken::Fatal(cannot(&format_args!("the token is refused ({error})")))
                    }
                    409 | 429 | 500.. => Broken::Retry(cannot(&error)),
                    _ => Broken::Unfit(cannot(&error)),
                },
                // A certificate that does not hold, or no TLS at all.
                Error::Io(io) if io.kind() == ErrorKind::InvalidData => Broken::Unfit(cannot(io)),
                _ => Broken::Retry(cannot(&error)),
            }),
        }
    }

    /// The next text frame, or `None` if there is none for a moment.
    pub fn read(&mut self) -> Result<Option<Utf8Bytes>, Broken> {
        let quiet = self.quiet.take();
        match self.inner.read() {
            Ok(Message::Text(text)) => Ok(Some(text)),
            Ok(Message::Close(_)) => Err(lost("the arena closed it")),
            Ok(_) => Ok(None),
            Err(Error::Io(error))
                if matches!(
                    error.kind(),
                    ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
                ) =>
            {
                let (since, pinged) = quiet.unwrap_or((Instant::now(), false));
                let is_due = since.elapsed() > PATIENCE;
                if since.elapsed() > 2 * PATIENCE {
                    return Err(lost("the arena answers no ping"));
                } else if is_due && !pinged {
                    self.inner.send(Message::Ping(Default::default())).map_err(lost)?;
                }
                self.quiet = Some((since, is_due));
                Ok(None)
            }
            Err(error) => Err(lost(error)),
        }
    }

    pub fn send(&mut self, text: String) -> Result<(), Broken> {
        self.inner.send(Message::text(text)).map_err(lost)
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = self.inner.close(None);
    }
}

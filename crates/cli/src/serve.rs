//! Serving a page to a browser on this computer.

use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::Request;
use axum::http::{StatusCode, header, uri::Authority};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};

/// A port that stays the same keeps permalinks working from one run to the next.
const USUAL_PORT: u16 = 7447;

#[derive(clap::Args)]
pub struct ServeOptions {
    /// The port to serve the page on [default: 7447, or a free one]
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    /// Print the page's address, and do not open a browser
    #[arg(long)]
    no_open: bool,
}

pub struct Server {
    listener: TcpListener,
    pub url: String,
}

impl ServeOptions {
    /// Takes the port, and opens a browser if a person is there to see it.
    pub fn listen(&self) -> Result<Server> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match self.port {
            Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
            None => bind(USUAL_PORT).or_else(|_| bind(0))?,
        };
        listener.set_nonblocking(true)?;
        let url = format!("http://{}/", listener.local_addr()?);
        if !self.no_open && io::stdout().is_terminal() {
            // Where no browser opens, the address is printed all the same.
            let _ = open::that_detached(&url);
        }
        Ok(Server { listener, url })
    }
}

impl Server {
    pub fn run(self, routes: Router, is_over: impl Fn() -> bool + Send + 'static) -> Result<()> {
        let over = async move {
            while !is_over() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let routes = routes.layer(middleware::from_fn(local_only));
            axum::serve(listener, routes).with_graceful_shutdown(over).await
        })?)
    }
}

/// Refuses a site that has pointed its own name at this computer in order to read the page.
async fn local_only(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST);
    let host = host.and_then(|host| Authority::try_from(host.as_bytes()).ok());
    match host.as_ref().map(Authority::host) {
        Some("127.0.0.1" | "localhost" | "[::1]") => next.run(request).await,
        _ => {
            (StatusCode::FORBIDDEN, "shiai answers only as 127.0.0.1 or localhost").into_response()
        }
    }
}

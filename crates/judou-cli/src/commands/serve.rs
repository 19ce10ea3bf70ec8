//! `judou serve`.

use std::io::{self, Write};
use std::net::TcpListener;
use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use judou_server::Settings;

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on; 0.0.0.0 opens the server to the network
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8340)]
    port: u16,
    /// A model file to offer under its name without the extension; may be repeated
    #[arg(long, value_name = "FILE")]
    model: Vec<PathBuf>,
    /// A host name by which clients reach the server, beside addresses and localhost; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Let clients train models even though the server listens beyond loopback
    #[arg(long)]
    allow_learning: bool,
    /// Log no requests
    #[arg(long)]
    quiet: bool,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let Self { host, port, model: models, allow_host: mut hosts, allow_learning, quiet } = self;
        let listener = TcpListener::bind((host.as_str(), port))
            .with_context(|| format!("cannot listen on {host}, port {port}"))?;
        let address = listener.local_addr()?;
        hosts.push(host);
        let may_learn = allow_learning || address.ip().is_loopback();
        let settings = Settings { models, hosts, may_learn, logs: !quiet };
        let ready = || _ = writeln!(io::stderr(), "listening on http://{address}");
        judou_server::serve(listener, settings, ready).map_err(Error::from_boxed)
    }
}

//! Takes connections until the server is told to stop.

use std::io;
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Handle};

/// How long requests may still take once the server is told to stop.
const GRACE: Duration = Duration::from_secs(30);

/// Calls `ready`, then answers until an interrupt or SIGTERM, and finishes the requests in hand.
pub(crate) async fn serve<Answer: Future<Output = Response> + Send + 'static>(
    listener: std::net::TcpListener,
    threads: usize,
    answer: impl Fn(Request) -> Answer + Clone + Send + 'static,
    ready: impl FnOnce(),
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let (mut listener, graceful) = (TcpListener::from_std(listener)?, GracefulShutdown::new());
    let threads = (0..threads).map(|_| start_thread()).collect::<io::Result<Vec<_>>>()?;
    let stop = stop_signal()?;
    ready();
    let accepting = async {
        for thread in threads.iter().cycle() {
            if let Ok(stream) = Listener::accept(&mut listener).await.0.into_std() {
                thread.spawn(converse(stream, answer.clone(), graceful.watcher()));
            }
        }
    };
    tokio::select! {
        () = accepting => {}
        () = stop => {}
    }
    drop(listener);
    tokio::select! {
        () = graceful.shutdown() => {}
        _ = tokio::time::timeout(GRACE, tokio::signal::ctrl_c()) => {}
    }
    Ok(())
}

/// Each thread has connections of its own. Threads that share them wake each other for every
/// request, which costs more than a short text does.
fn start_thread() -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    std::thread::Builder::new().spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle)
}

async fn converse<Answer: Future<Output = Response>>(
    stream: std::net::TcpStream,
    answer: impl Fn(Request) -> Answer,
    watcher: Watcher,
) {
    _ = stream.set_nodelay(true);
    let Ok(stream) = TcpStream::from_std(stream) else { return };
    let service = service_fn(move |request: Request<_>| {
        let response = answer(request.map(Body::new));
        async { Ok::<_, !>(response.await) }
    });
    _ = watcher.watch(http1::Builder::new().serve_connection(TokioIo::new(stream), service)).await;
}

/// Listens from now on, and completes at the first signal to stop.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}

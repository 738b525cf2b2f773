//! Both ends of the streaming benchmark, on one thread and one clock: a scripted model whose
//! tokens say when they were written, and visitors who note when they arrive.
//!
//! Usage: `streams STREAMS TOKENS`. It prints the model's port, reads the port to ask from standard
//! input, and prints the result as JSON. Asking the model's own port measures this program alone.

use std::cell::{Cell, RefCell};
use std::io::{self, Error};
use std::rc::Rc;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpSocket, TcpStream};
use tokio::task::{JoinSet, LocalSet, spawn_local};
use tokio::time::{Instant, interval, sleep_until, timeout};

const TOKEN_EVERY: Duration = Duration::from_millis(50);
const RAMP: Duration = Duration::from_secs(5);
const MARK: &str = "\"content\":\"";

#[derive(Default)]
struct Tally {
    delays_us: RefCell<Vec<u64>>,
    streaming: Cell<u32>,
    most_streaming: Cell<u32>,
    longest: Cell<Duration>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let numbers = std::env::args().skip(1).map(|arg| arg.parse());
    let [streams, tokens]: [u32; 2] = (numbers.collect::<Result<Vec<_>, _>>()?.try_into())
        .map_err(|_| anyhow::anyhow!("usage: streams STREAMS TOKENS"))?;
    rlimit::increase_nofile_limit(u64::from(streams) * 3 + 100)?;
    let allowed = (RAMP + TOKEN_EVERY * tokens) * 4;
    timeout(allowed, LocalSet::new().run_until(run(streams, tokens))).await?
}

async fn run(streams: u32, tokens: u32) -> anyhow::Result<()> {
    let epoch = Instant::now();
    let socket = TcpSocket::new_v4()?;
    socket.bind(([127, 0, 0, 1], 0).into())?;
    let model = socket.listen(4096)?;
    println!("{}", model.local_addr()?.port());
    let port: u16 = io::stdin()
        .lines()
        .next()
        .unwrap_or(Ok(String::new()))?
        .parse()?;
    spawn_local(async move {
        while let Ok((connection, _)) = model.accept().await {
            spawn_local(answer(connection, tokens, epoch));
        }
    });

    let tally = Rc::new(Tally::default());
    let (mut visitors, start) = (JoinSet::new(), Instant::now());
    for visitor in 0..streams {
        sleep_until(start + RAMP * visitor / streams).await;
        visitors.spawn_local(ask(port, visitor, epoch, tally.clone()));
    }
    visitors
        .join_all()
        .await
        .into_iter()
        .collect::<io::Result<()>>()?;

    let mut delays = tally.delays_us.take();
    anyhow::ensure!(
        delays.len() == (streams * tokens) as usize,
        "tokens were lost"
    );
    delays.sort_unstable();
    let ms = |share: f64| delays[((delays.len() - 1) as f64 * share) as usize] as f64 / 1000.0;
    let result = serde_json::json!({
        "at once": tally.most_streaming.get(),
        "slowest tokens/s": (f64::from(tokens - 1) / tally.longest.get().as_secs_f64() * 10.0).round() / 10.0,
        "p50 ms": ms(0.5),
        "p99 ms": ms(0.99),
        "max ms": ms(1.0),
    });
    println!("{result}");
    Ok(())
}

async fn answer(connection: TcpStream, tokens: u32, epoch: Instant) -> io::Result<()> {
    connection.set_nodelay(true)?;
    let mut connection = BufReader::with_capacity(1024, connection);
    let (mut line, mut length) = (String::new(), 0);
    while connection.read_line(&mut line).await? > "\r\n".len() {
        if let Some(value) = line.strip_prefix("content-length:") {
            length = value.trim().parse().map_err(Error::other)?;
        }
        line.clear();
    }
    connection.read_exact(&mut vec![0; length]).await?;

    let head = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\nconnection: close\r\n\r\n";
    connection.write_all(head.as_bytes()).await?;
    let chunk = |data: &str| {
        format!(
            "{:x}\r\ndata: {data}\n\n\r\n",
            data.len() + "data: \n\n".len()
        )
    };
    let mut ticks = interval(TOKEN_EVERY);
    for _ in 0..tokens {
        ticks.tick().await;
        let written = epoch.elapsed().as_micros();
        let token = format!(
            r#"{{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"scripted","choices":[{{"index":0,"delta":{{{MARK}{written} "}},"finish_reason":null}}]}}"#
        );
        connection.write_all(chunk(&token).as_bytes()).await?;
    }
    connection
        .write_all((chunk("[DONE]") + "0\r\n\r\n").as_bytes())
        .await
}

async fn ask(port: u16, visitor: u32, epoch: Instant, tally: Rc<Tally>) -> io::Result<()> {
    let mut connection = TcpStream::connect(("127.0.0.1", port)).await?;
    let body = r#"{"content":"When will my parcel arrive?"}"#;
    let request = format!(
        "POST /api/sdk/v1/messages HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\
         x-user-anon-id: visitor-{visitor:016}\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    connection.write_all(request.as_bytes()).await?;

    let mut connection = BufReader::with_capacity(2048, connection);
    let (mut line, mut first, mut last) = (String::new(), None, epoch);
    let mut is_done = false;
    while connection.read_line(&mut line).await? > 0 {
        if let Some((written, _)) = line
            .split_once(MARK)
            .and_then(|(_, rest)| rest.split_once(' '))
        {
            let written: u64 = written.parse().map_err(Error::other)?;
            last = Instant::now();
            tally
                .delays_us
                .borrow_mut()
                .push((last - epoch).as_micros() as u64 - written);
            first.get_or_insert_with(|| {
                tally.streaming.update(|count| count + 1);
                tally
                    .most_streaming
                    .update(|most| most.max(tally.streaming.get()));
                last
            });
        }
        is_done |= line.contains("DONE");
        line.clear();
    }
    let first = first
        .filter(|_| is_done)
        .ok_or(Error::other("an answer failed"))?;
    tally.streaming.update(|count| count - 1);
    tally.longest.update(|longest| longest.max(last - first));
    Ok(())
}

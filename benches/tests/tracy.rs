//! Connects to a running benchmark as Tracy's viewer would, and sees the engine's zones arrive.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

const WELCOME: u8 = 1;

/// No block holds more than this, unpacked.
const BLOCK: usize = 256 << 10;

struct Game(Child);

impl Drop for Game {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// The client hangs up on any version of the protocol but its own, and then listens again.
fn shake_hands(port: u16, version: u32) -> Option<TcpStream> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).ok()?;
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.write_all(&[&b"TracyPrf"[..], &version.to_le_bytes()].concat()).ok()?;
    let mut answer = [0];
    stream.read_exact(&mut answer).ok()?;
    (answer == [WELCOME]).then_some(stream)
}

/// Unpacks a run of LZ4 blocks, each after its length, as far as they go.
fn unpack(mut bytes: &[u8]) -> Vec<u8> {
    let mut events = Vec::new();
    while let Some((length, rest)) = bytes.split_first_chunk()
        && let Some((block, rest)) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)
        && let Ok(block) = lz4_flex::block::decompress_with_dict(block, BLOCK, &events)
    {
        events.extend(block);
        bytes = rest;
    }
    events
}

#[test]
fn a_viewer_on_loopback_sees_the_engines_zones() {
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
    let mut command = Command::new(env!("CARGO_BIN_EXE_scurry-bench"));
    command.args([
        "swarm",
        "--headless",
        "--count",
        "5000",
        "--workers",
        "2",
        "--frames",
        "1000000",
    ]);
    // A virtual machine may hide that its clock is steady, and the times do not matter here.
    command.env("TRACY_PORT", port.to_string()).env("TRACY_NO_INVARIANT_CHECK", "1");
    let _game = Game(command.spawn().unwrap());

    let deadline = Instant::now() + Duration::from_secs(120);
    let mut stream = (70..100).cycle().find_map(|version| {
        assert!(Instant::now() < deadline, "nothing answered on the port");
        std::thread::sleep(Duration::from_millis(10));
        shake_hands(port, version)
    });
    let mut bytes = vec![0; 200_000];
    stream.as_mut().unwrap().read_exact(&mut bytes).unwrap();

    // The blocks follow a greeting whose length depends on the version.
    let events = (1000..1500).map(|start| unpack(&bytes[start..])).max_by_key(Vec::len).unwrap();
    let text = String::from_utf8_lossy(&events);
    for zone in ["Flyer", "update", "sync", "record", "render_wait"] {
        assert!(text.matches(zone).count() > 10, "{zone} did not arrive in {} bytes", events.len());
    }
}

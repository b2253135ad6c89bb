//! A small fight that plays itself, to be watched in the inspector.
//!
//! Run it with `cargo run --example inspect`, and open the URL that it prints. Another port can follow after `--`.

#[cfg(feature = "inspect")]
mod fight;

#[cfg(feature = "inspect")]
fn main() -> std::io::Result<()> {
    let port = std::env::args().nth(1).map_or(Ok(7070), |port| port.parse()).map_err(std::io::Error::other)?;
    let mut inspector = fsm_inspect::Inspector::new();
    println!("{}", inspector.serve(port)?);

    let mut fight = fight::Fight::new();
    loop {
        if !inspector.is_paused() {
            fight.update();
        }
        inspector.watch("red", &mut fight.fighters[0]);
        inspector.watch("blue", &mut fight.fighters[1]);
        inspector.watch("crowd", &mut fight.crowd);
        inspector.end_frame();
        std::thread::sleep(std::time::Duration::from_secs(1) / 60);
    }
}

/// This package has the inspector behind a feature, so that its tests also run without the probe.
#[cfg(not(feature = "inspect"))]
fn main() -> std::io::Result<std::process::ExitCode> {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args(["run", "--example", "inspect", "--features", "inspect", "--"]).args(std::env::args().skip(1));
    let status = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status()?;
    Ok(u8::from(!status.success()).into())
}

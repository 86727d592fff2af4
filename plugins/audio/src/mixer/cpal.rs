//! The system's default output device, through cpal.
//!
//! When the user picks another default, Linux's sound servers and macOS move the stream themselves.
//! On Windows the stream fails, and the next one is opened on the new default.

use super::{Driver, Format, StreamLink};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Error, ErrorKind, Stream};

pub(super) struct CpalDriver;

impl Driver for CpalDriver {
    type Stream = Stream;

    fn open(&mut self, link: &mut StreamLink) -> Result<Stream, String> {
        // ALSA prints a page of errors at each failure. Redirect this thread's messages to a
        // buffer, which also frees the previous attempt's buffer.
        #[cfg(target_os = "linux")]
        let _silenced = alsa::Output::local_error_handler();
        open_default(link).map_err(|cause| cause.to_string())
    }
}

fn open_default(link: &mut StreamLink) -> Result<Stream, Error> {
    let device = cpal::default_host().default_output_device();
    let device = device.ok_or(ErrorKind::DeviceNotAvailable)?;
    let config = device.default_output_config()?.config();
    let mut feed = link.feed(Format { sample_rate: config.sample_rate, channels: config.channels });
    let mut fail = link.failure_callback();
    let on_error = move |error: Error| match error.kind() {
        ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        _ => fail(error.to_string()),
    };
    let stream =
        device.build_output_stream(config, move |out, _| feed.fill(out), on_error, None)?;
    stream.play()?;
    Ok(stream)
}

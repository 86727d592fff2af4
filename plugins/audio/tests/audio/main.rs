//! The audio plugin, judged by the WAV file that a headless game writes.

mod banks;
mod devices;
mod files;
mod harness;
mod playing;
mod saves;
mod space;
mod wav;

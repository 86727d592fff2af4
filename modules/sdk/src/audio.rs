//! The audio service: a mixer, which knows nothing of nuts, space or buses.

interface! {
    /// Plays clips. One frame worker at a time calls it, but not always the same one.
    trait Audio: Send, AudioTable, AudioRef;
    required {
        /// Stores a clip. Its samples are interleaved stereo, from -1 to 1.
        fn load(&mut self, clip: u64, sample_rate: u32, samples: &[f32]);
        /// Releases a clip. Voices that are playing it continue.
        fn unload(&mut self, clip: u64);
        /// Applies a frame's changes in order. The frame lasts `dt` seconds.
        fn play(&mut self, changes: &[Voice], dt: f32);
    }
    optional {
        /// Stores a clip of over ten seconds, as a whole WAV, Ogg Vorbis, MP3 or FLAC file. Without
        /// this function, such a clip is unknown and its voices are silent.
        fn load_file(&mut self, clip: u64, file: &[u8]);
    }
}

data! {
    /// A change to a voice: one playback of a clip. Ignore a change to a voice that has ended.
    Voice {
        /// The voice's id. Ids are never reused.
        id: u64,
        /// With `START`: the clip to play. Unless it loops, the voice ends with the clip.
        clip: u64,
        /// With `START`: the start position in the clip.
        from_seconds: f64,
        /// The change. With neither `START` nor `STOP`, only the gains and the speed change.
        flags: VoiceFlags,
        /// The gains of the left and the right channel.
        gains: [f32; 2],
        /// The playback rate: 1 is normal speed.
        speed: f32,
    }
}

flags! {
    /// The kinds of change to a voice.
    VoiceFlags {
        /// The voice starts.
        START = 1,
        /// The voice stops.
        STOP = 2,
        /// With `START`: the clip loops.
        LOOPING = 4,
        /// With `START`: both channels get the mean of the clip's two.
        MONO = 8,
    }
}

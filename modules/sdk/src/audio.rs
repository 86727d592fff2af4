//! The audio service: a mixer, which knows nothing of nuts, space or buses.

interface! {
    /// Plays clips. One frame worker at a time calls it, which may be another in each frame.
    trait Audio: Send, AudioTable, AudioRef;
    required {
        /// Keeps a clip. Its samples are left, right, left, right, and so on, from -1 to 1.
        fn load(&mut self, clip: u64, sample_rate: u32, samples: &[f32]);
        /// Forgets a clip. Voices that are playing it go on.
        fn unload(&mut self, clip: u64);
        /// Carries out a frame's changes in order. That frame lasts `dt` seconds.
        fn play(&mut self, changes: &[Voice], dt: f32);
    }
    optional {
        /// Keeps a clip of over ten seconds, as a whole WAV, Ogg Vorbis, MP3 or FLAC file. Without
        /// this, such a clip is unknown and its voices are silent.
        fn load_file(&mut self, clip: u64, file: &[u8]);
    }
}

data! {
    /// A change to one playing of a clip. One to a voice that has ended is to be ignored.
    Voice {
        /// Its number. No number is used twice.
        id: u64,
        /// With `START`: what it plays. Unless it loops, it ends with that.
        clip: u64,
        /// With `START`: how far into the clip it starts.
        from_seconds: f64,
        /// What happens to it. With neither `START` nor `STOP`, its gains and speed change.
        flags: VoiceFlags,
        /// What the left and the right channel are multiplied by.
        gains: [f32; 2],
        /// The seconds of the clip that pass in a second.
        speed: f32,
    }
}

flags! {
    /// What happens to a voice.
    VoiceFlags {
        /// It starts.
        START = 1,
        /// It ends.
        STOP = 2,
        /// With `START`: the clip's start follows its end.
        LOOPING = 4,
        /// With `START`: both channels get the mean of the clip's two.
        MONO = 8,
    }
}

//! [`Ease`]: how a tween's progress follows its time.

use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_PI_2, TAU};

macro_rules! eases {
    ($($what:literal: $in:ident $out:ident $both:ident = $curve:expr;)*) => {
        /// How a tween's progress follows its time. `In` starts slowly, `Out` ends slowly, and
        /// `InOut` does both.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub enum Ease {
            /// At an even pace.
            #[default]
            Linear,
            $(
                #[doc = concat!($what, ", at the start.")] $in,
                #[doc = concat!($what, ", at the end.")] $out,
                #[doc = concat!($what, ", at both ends.")] $both,
            )*
        }

        impl Ease {
            /// The progress at a share of the time. It is exactly 0 at 0 and 1 at 1, and may leave
            /// that range in between.
            pub fn at(self, share: f32) -> f32 {
                match self {
                    _ if share <= 0.0 => 0.0,
                    _ if share >= 1.0 => 1.0,
                    Self::Linear => share,
                    $(
                        Self::$in => apply($curve, share),
                        Self::$out => 1.0 - apply($curve, 1.0 - share),
                        Self::$both if share < 0.5 => apply($curve, 2.0 * share) / 2.0,
                        Self::$both => 1.0 - apply($curve, 2.0 - 2.0 * share) / 2.0,
                    )*
                }
            }
        }
    };
}

eases! {
    "Gentle": InSine OutSine InOutSine = |x| 1.0 - (x * FRAC_PI_2).cos();
    "With even acceleration": InQuad OutQuad InOutQuad = |x| x * x;
    "Brisk": InCubic OutCubic InOutCubic = |x| x * x * x;
    "Abrupt": InExpo OutExpo InOutExpo = |x| ((10.0 * x).exp2() - 1.0) / 1023.0;
    "A tenth past its end": InBack OutBack InOutBack = |x| x * x * (2.7 * x - 1.7);
    "Springy": InElastic OutElastic InOutElastic = |x| Ease::InExpo.at(x) * ((1.0 - x) * TAU / 0.3).cos();
    "Bouncing": InBounce OutBounce InOutBounce = |x| height_of_ball(1.0 - x);
}

fn apply(curve: fn(f32) -> f32, share: f32) -> f32 {
    curve(share)
}

/// A ball that is dropped from a height of 1, and bounces three times, each at half the speed.
fn height_of_ball(time: f32) -> f32 {
    // Counted in the time of the first fall, from the top of each arc.
    let (mut from_top, mut half_arc) = (time * 2.75, 1.0);
    while from_top > half_arc && half_arc > 0.125 {
        (from_top, half_arc) = (from_top - 1.5 * half_arc, half_arc / 2.0);
    }
    half_arc * half_arc - from_top * from_top
}

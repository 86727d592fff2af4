//! The sun's direction, by the Solar Position Algorithm (Reda and Andreas 2003).

use glam::Vec3;
use solar_positioning::time::JulianDate;
use solar_positioning::{Location, RefractionCorrection, SolarPositions, delta_t};

super::group::group! {
    /// A date, a time and a place, which aim the first directional light.
    Sun {
        /// The year.
        year: i32 = 2025, in 1583..=2999;
        /// From 1 for January.
        month: u32 = 6, in 1..=12;
        /// The day of the month.
        day: u32 = 21, in 1..=31;
        /// The time on local clocks: 18.5 is half past six in the evening.
        hour: f64 = 12.0, in 0.0..=24.0;
        /// The hours by which local time is ahead of UTC.
        utc_offset: f64 = 0.0, in -14.0..=14.0;
        /// In degrees north.
        latitude: f64 = 45.0, in -90.0..=90.0;
        /// In degrees east.
        longitude: f64 = 0.0, in -180.0..=180.0;
        /// Where north is, in degrees from +Z toward +X.
        north: f64 = 0.0, in -360.0..=360.0;
        /// The seconds by which the sun's clock advances in each second of the game.
        speed: f64 = 0.0, in -1e6..=1e6;
    }
    also Self::check_date
}

impl Sun {
    /// The direction toward the sun after `elapsed` seconds of the game, with refraction.
    ///
    /// `None` if the date does not exist, or has advanced outside the years -2000 to 6000.
    pub fn direction(&self, elapsed: f64) -> Option<Vec3> {
        let midnight = self.midnight()?;
        let hours = self.hour - self.utc_offset + elapsed * self.speed / 3600.0;
        let now =
            JulianDate::new(midnight.julian_date() + hours / 24.0, midnight.delta_t()).ok()?;
        let place = Location { latitude: self.latitude, longitude: self.longitude };
        let air = Some(RefractionCorrection::standard());
        let seen = SolarPositions::new().at_from_julian(now, place, 0.0, air).ok()?;
        let (east, north) = (seen.azimuth() + self.north).to_radians().sin_cos();
        let (level, up) = seen.zenith_angle().to_radians().sin_cos();
        Some(glam::dvec3(east * level, up, north * level).as_vec3())
    }

    fn midnight(&self) -> Option<JulianDate> {
        let lag = delta_t::estimate_from_date(self.year, self.month).ok()?;
        JulianDate::from_utc(self.year, self.month, self.day, 0, 0, 0.0, lag).ok()
    }

    fn check_date(&self) -> Result<(), String> {
        let Self { year, month, day, .. } = self;
        let missing = || format!("\"day\" is {day}, which month {month} of {year} does not have");
        self.midnight().map(drop).ok_or_else(missing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Setting;

    /// The zenith angle and the azimuth, in degrees.
    fn angles(sun: &Sun, elapsed: f64) -> [f32; 2] {
        let to_sun = sun.direction(elapsed).unwrap();
        [to_sun.y.acos().to_degrees(), to_sun.x.atan2(to_sun.z).to_degrees().rem_euclid(360.0)]
    }

    /// The worked example of the report, whose thinner air accounts for 0.004 degrees.
    #[test]
    fn the_published_example_comes_out() {
        let golden = Sun {
            year: 2003,
            month: 10,
            day: 17,
            hour: 12.0 + 30.5 / 60.0,
            utc_offset: -7.0,
            latitude: 39.742476,
            longitude: -105.1786,
            ..Sun::default()
        };
        let earlier = Sun { day: 16, speed: 3600.0, north: 90.0, ..golden };
        for (found, turn) in [(angles(&golden, 500.0), 0.0), (angles(&earlier, 24.0), 90.0)] {
            assert!((found[0] - 50.11162).abs() < 0.005, "{found:?}");
            assert!((found[1] - 194.34024 - turn).abs() < 0.001, "{found:?}");
        }
    }

    #[test]
    fn only_dates_that_exist_are_taken() {
        let leap_day = |year| Sun { year, month: 2, day: 29, ..Sun::default() };
        assert_eq!(leap_day(2024).check(), Ok(()));
        assert!(leap_day(2100).check().unwrap_err().contains("month 2 of 2100 does not have"));
        for (year, month, day) in [(1583, 1, 1), (2999, 12, 31)] {
            assert!(Sun { year, month, day, ..Sun::default() }.direction(0.0).is_some(), "{year}");
        }
        assert_eq!(Sun { speed: 1e6, ..Sun::default() }.direction(1e9), None);
    }
}

//! A root's travel.

use std::f32::consts::FRAC_PI_2;

use super::*;

/// Stride goes 2 m ahead in a second, and rises by 1 m. Turn makes a quarter turn, and Stand nothing.
fn walker(turns: bool) -> Puppet {
    let line = |property, from, to| vec![channel(0, property, &[(0.0, from), (1.0, to)])];
    let quarter = Quat::from_rotation_y(FRAC_PI_2).into();
    let rig = rig(vec![
        clip("Stride", 1.0, line(Property::Position, Vec4::ZERO, Vec4::new(0.0, 1.0, 2.0, 0.0))),
        clip("Turn", 1.0, line(Property::Rotation, Quat::IDENTITY.into(), quarter)),
        clip("Stand", 1.0, Vec::new()),
    ]);
    let root = RootJoint::new(rig.skeleton(), "Root", turns);
    Puppet { root, ..Puppet::of(Library::new(rig, [], None)) }
}

#[test]
fn travel_adds_up_across_cycles_at_any_frame_rate_and_leaves_the_pose() {
    for (frames, speed) in [(1, 1.0), (7, 1.0), (240, 1.0), (7, -1.0)] {
        let mut puppet = walker(false);
        puppet.play(Motion::clip("Stride").speed(speed));
        let travel: Vec3 = (0..frames).map(|_| puppet.tick(3.5 / frames as f32).offset).sum();
        assert_near(travel, Vec3::Z * 7.0 * speed, 1e-3);
        assert_near(puppet.bone("Root").position, Vec3::Y * 0.5, 1e-3);
    }
}

#[test]
fn a_cross_fade_blends_speeds_and_not_places() {
    let mut puppet = walker(false);
    puppet.play("Stride").after(0.75).play(Motion::clip("Stand").fade(0.5));
    let steps = [(); 5].map(|()| (puppet.tick(0.125).offset.z * 16.0).round());
    assert_eq!(steps, [3.0, 2.0, 1.0, 0.0, 0.0]);
}

#[test]
fn a_turn_goes_to_the_character_or_stays_in_the_pose() {
    for (turns, of_character) in [(true, FRAC_PI_2 / 2.0), (false, 0.0)] {
        let mut puppet = walker(turns);
        assert!((puppet.play("Turn").tick(0.5).yaw - of_character).abs() < 1e-3);
        let left = Quat::from_rotation_y(FRAC_PI_2 / 2.0 - of_character);
        assert_near(puppet.bone("Root").rotation * Vec3::Z, left * Vec3::Z, 1e-3);
    }
}

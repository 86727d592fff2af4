//! Limbs that reach, and bones that look.

use super::*;

fn with(bone: &str, ik: Ik) -> Puppet {
    let mut puppet = Puppet::new();
    puppet.playback.set_ik(bone, Some(ik));
    puppet
}

#[test]
fn a_limb_reaches_what_it_can_and_points_at_the_rest() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let offset = Vec3::from([(); 3].map(|()| random.f32() * 4.0 - 2.0));
        let puppet = with("Hand", Ik::reach(Vec3::Y + offset));
        assert_near(puppet.bone("Hand").position, Vec3::Y + offset.clamp_length_max(2.0), 2e-3);
        assert!((puppet.bone("Lower").position.distance(Vec3::Y) - 1.0).abs() < 1e-4);
    }
}

#[test]
fn an_elbow_bends_toward_its_pole() {
    let reach = Ik::reach(vec3(1.2, 1.0, 0.0));
    for side in [Vec3::Z, Vec3::NEG_Z, Vec3::Y] {
        let elbow = with("Hand", reach.pole(Vec3::Y + side * 5.0)).bone("Lower").position;
        assert_near(elbow, vec3(0.6, 1.0, 0.0) + side * 0.8, 1e-3);
    }
}

#[test]
fn a_look_keeps_to_its_limit_and_its_weight() {
    let look = Ik::look_at(vec3(5.0, 3.0, 5.0));
    let eighth = std::f32::consts::FRAC_PI_4;
    for (ik, yaw) in [(look, eighth), (look.limit(0.5), 0.5), (look.weight(0.5), eighth / 2.0)] {
        let facing = with("Hand", ik).bone("Hand").rotation * Vec3::Z;
        assert_near(facing, Quat::from_rotation_y(yaw) * Vec3::Z, 1e-3);
    }
}

#[test]
fn a_target_with_no_answer_changes_nothing() {
    for ik in [Ik::reach(Vec3::Y), Ik::look_at(Vec3::Y * 3.0)] {
        assert_eq!(with("Hand", ik).bone("Hand"), Puppet::new().bone("Hand"));
    }
}

//! A file's keys, against the formulas of glTF.

use super::*;

/// The root as a clip of these keys has it, at each of some times.
fn sampled(
    property: Property,
    interpolation: Interpolation,
    (times, values): (&[f32], &[Vec4]),
) -> impl Fn(f32) -> JointTransform + use<> {
    let keys = Keys::new(property, interpolation, times, values, MAX_KEYS).unwrap();
    let rig = rig(vec![clip("It", 4.0, vec![Channel { target: 0, property, keys }])]);
    move |time| {
        let mut puppet = Puppet::of(Library::new(rig.clone(), [], None));
        puppet.play(Motion::clip("It").once().start(time)).after(0.0).bone("Root")
    }
}

#[test]
fn a_step_holds_until_its_next_key_and_the_ends_hold_beyond() {
    let values = [1.0, 2.0, 3.0].map(Vec4::splat);
    let at = sampled(Property::Position, Interpolation::Step, (&[1.0, 2.0, 3.0], &values));
    let found = [0.0, 1.0, 1.999, 2.0, 2.5, 3.0, 4.0].map(|time| at(time).position.x);
    assert_eq!(found, [1.0, 1.0, 1.0, 2.0, 2.0, 3.0, 3.0]);
}

#[test]
fn a_wide_turn_follows_the_short_arc_at_an_even_pace() {
    let turn = Quat::from_rotation_y(3.0);
    for end in [turn, -turn] {
        let keys = (&[0.0, 4.0][..], &[Quat::IDENTITY.into(), end.into()][..]);
        let at = sampled(Property::Rotation, Interpolation::Linear, keys);
        for time in (0..=40).map(|step| step as f32 / 10.0) {
            let wanted = Quat::from_rotation_y(0.75 * time);
            assert_near(at(time).rotation * Vec3::Z, wanted * Vec3::Z, 1e-3);
        }
    }
}

#[test]
fn a_spline_strays_by_a_thousandth_at_most() {
    let (slope_out, slope_in) = (2.0, -1.0);
    let values = [0.0, 0.0, slope_out, slope_in, 3.0, 0.0].map(Vec4::splat);
    let at = sampled(Property::Position, Interpolation::Cubic, (&[0.0, 4.0], &values));
    for t in (0..=97).map(|step| step as f32 / 97.0) {
        let wanted = 4.0 * slope_out * t * (1.0 - t) * (1.0 - t)
            + 3.0 * t * t * (3.0 - 2.0 * t)
            + 4.0 * slope_in * t * t * (t - 1.0);
        assert_near(at(4.0 * t).position, Vec3::splat(wanted), 4e-3);
    }
}

#[test]
fn keys_that_make_no_sense_are_refused() {
    let new = |times: &[f32], values: &[Vec4], limit| {
        Keys::new(Property::Position, Interpolation::Linear, times, values, limit)
    };
    let two = [Vec4::ZERO, Vec4::ONE];
    assert!(new(&[0.0, 1.0], &two, 2).is_ok());
    for refused in [
        new(&[], &[], 9),
        new(&[0.0], &two, 9),
        new(&[1.0, 0.0], &two, 9),
        new(&[0.0, f32::NAN], &two, 9),
        new(&[0.0, 1.0], &[Vec4::ZERO, Vec4::INFINITY], 9),
        new(&[0.0, 1.0], &two, 1),
    ] {
        assert!(refused.is_err(), "{refused:?}");
    }
}

#[test]
fn a_rig_with_a_wild_index_is_refused() {
    let damages: [fn(&mut RigSource); 4] = [
        |it| it.joints[1].parent = Some(3),
        |it| it.clips[0].channels[0].target = 5,
        |it| it.clips[3].channels[0].target = 1,
        |it| it.skins.push(Skin { joints: vec![(5, Affine3A::IDENTITY)], mesh_from_model: None }),
    ];
    for damage in damages {
        let mut source = rig(usual_clips()).source();
        damage(&mut source);
        assert!(Rig::new(source).is_err());
    }
}

#[test]
fn a_vertex_keeps_its_heaviest_influences_and_their_shares_add_up() {
    let mut weights = Vec::from_iter((0..12).map(|joint| (joint, f32::from(joint) - 1.0)));
    let kept = Vec::from_iter(Influence::of(&mut weights));
    assert!(kept.iter().map(|it| it.joint).eq((4..12).rev()));
    assert_eq!(kept.iter().map(|it| u32::from(it.share)).sum::<u32>(), 65535);
}

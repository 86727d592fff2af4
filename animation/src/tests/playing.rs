//! Clocks, fades, events, blend spaces and layers.

use super::*;

#[test]
fn a_clip_loops_and_leaves_other_joints_at_rest() {
    let mut puppet = Puppet::playing("Walk");
    puppet.after(0.25).assert_x("Hand", 0.25);
    puppet.after(2.5).assert_x("Hand", 0.75);
    assert_eq!(puppet.bone("Lower").position, vec3(0.0, 2.0, 0.0));
    puppet.play("Walk").after(0.125).assert_x("Hand", 0.875);
    puppet.play(Motion::clip("Walk").restart().fade(0.0)).after(0.125).assert_x("Hand", 0.125);
    puppet.play(Motion::clip("Walk").speed(-2.0)).after(0.125).assert_x("Hand", 0.875);
    puppet.playback.seek("", 0.5);
    puppet.after(0.0).assert_x("Hand", 0.5);
}

#[test]
fn a_clip_that_plays_once_holds_its_end_and_says_so_once() {
    for (speed, end) in [(1.0, 1.0), (-1.0, 0.0)] {
        let mut puppet = Puppet::playing(Motion::clip("Walk").once().speed(speed));
        assert_eq!(puppet.after(0.9).story(), "");
        assert_eq!(puppet.after(0.9).after(0.9).story(), "Walk.");
        puppet.assert_x("Hand", end);
    }
}

#[test]
fn a_cross_fade_mixes_two_running_clips_and_a_third_starts_from_the_mix() {
    let mut puppet = Puppet::playing("Walk");
    puppet.after(0.25).play(Motion::clip("Ten").fade(1.0)).after(0.25);
    let mixed = 0.75 * 0.5 + 0.25 * 10.0;
    puppet.assert_x("Hand", mixed);
    puppet.play(Motion::clip("Run").fade(1.0)).after(0.0).assert_x("Hand", mixed);
    puppet.after(1.125).assert_x("Hand", 1.0);
    assert_eq!(puppet.playback.layers[0].tracks.len(), 1);
    puppet.playback.stop("", 0.25);
    puppet.after(0.125).assert_x("Hand", 1.0);
    assert!(puppet.after(0.125).playback.is_at_rest());
}

#[test]
fn each_event_comes_once_a_cycle_in_order_at_any_frame_rate() {
    for (speed, story) in [(1.0, "a b c a b c a b"), (-1.0, "a c b a c b a c")] {
        for frames in [3, 7, 60, 1000] {
            let walk = Motion::clip("Walk").event("b", 0.25).event("a", 0.0).event("c", 0.75);
            let mut puppet = Puppet::playing(walk.speed(speed));
            (0..frames).for_each(|_| _ = puppet.tick(2.5 / frames as f32));
            assert_eq!(puppet.story(), story, "in {frames} frames");
        }
    }
    let mut puppet = Puppet::playing(Motion::clip("Walk").once().event("end", 1.0).event("a", 0.5));
    assert_eq!(puppet.after(5.0).story(), "a end Walk.");
    for frames in [4, 7] {
        let mut puppet = Puppet::playing(Motion::clip("Walk").event("end", 1.0));
        assert_eq!(puppet.after(0.5).story(), "");
        (0..frames).for_each(|_| _ = puppet.tick(2.0 / frames as f32));
        assert_eq!(puppet.story(), "end end");
    }
}

#[test]
fn the_clips_of_a_blend_space_keep_in_step() {
    let mut puppet = Puppet::playing(Motion::blend("speed", [("Walk", 1.0), ("Run", 3.0)]));
    // Half of each, so a cycle takes 0.75 s, and both are a third through theirs.
    puppet.playback.set_parameter("speed", 2.0);
    puppet.after(0.25).assert_x("Hand", (1.0 + 4.0) / 2.0 / 3.0);
    for (speed, length) in [(-9.0, 1.0), (1.0, 1.0), (2.5, 3.25), (3.0, 4.0), (9.0, 4.0)] {
        puppet.playback.set_parameter("speed", speed);
        puppet.after(0.0).assert_x("Hand", length / 3.0);
    }
    puppet.play(Motion::clip("Walk").in_step().fade(0.0)).after(0.0).assert_x("Hand", 1.0 / 3.0);
    assert_eq!(puppet.story(), "");
}

#[test]
fn a_blend_space_of_two_parameters_meets_each_clip_and_has_no_jump() {
    let points = [("Walk", Vec2::ZERO), ("Run", Vec2::X), ("Ten", Vec2::Y)];
    let mut puppet = Puppet::playing(Motion::blend_2d(["x", "y"], points));
    let mut at = |point: Vec2| {
        puppet.playback.set_parameter("x", point.x);
        puppet.playback.set_parameter("y", point.y);
        puppet.playback.seek("", 0.0);
        puppet.after(0.0).bone("Hand").position.x
    };
    assert_eq!([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::Y * 0.5].map(&mut at), [0.0, 0.0, 10.0, 5.0]);
    let round = (0..=600).map(|step| at(Vec2::from_angle(step as f32 / 95.0) * 0.8));
    assert!(Vec::from_iter(round).array_windows().all(|[a, b]| (a - b).abs() < 0.3));
}

#[test]
fn a_masked_layer_takes_its_bones_and_gives_them_back() {
    for (style, [hand, tail]) in [
        (LayerStyle::mask(&["Lower"]), [10.0, 0.5]),
        (LayerStyle::mask(&["Root"]).except(&["Upper"]), [0.5, 10.0]),
    ] {
        let mut puppet = Puppet::playing("Walk");
        puppet.playback.set_layer("Arms", style);
        puppet.play(Motion::clip("Ten").layer("Arms").release()).after(0.5);
        puppet.assert_x("Hand", hand);
        puppet.assert_x("Tail", tail);
        puppet.playback.set_layer_weight("Arms", 0.5);
        puppet.assert_x("Hand", (hand + 0.5) / 2.0);
        puppet.after(0.5).after(0.25).assert_x("Hand", 0.25);
        assert_eq!(puppet.story(), "Ten.");
    }
}

#[test]
fn an_additive_layer_adds_a_clips_difference() {
    let mut puppet = Puppet::playing("Ten");
    puppet.playback.set_layer("Extra", LayerStyle::default().additive());
    puppet.play(Motion::clip("Walk").layer("Extra")).after(0.5).assert_x("Hand", 10.5);
    puppet.playback.set_layer_weight("Extra", 0.5);
    puppet.assert_x("Hand", 10.25);
    puppet.playback.set_layer("Extra", LayerStyle::default().relative_to("Ten"));
    puppet.after(0.0).assert_x("Hand", 10.0 + (0.5 - 10.0) / 2.0);
}

#[test]
fn a_morph_has_its_default_then_its_clips_weight_then_the_games() {
    let mut puppet = Puppet::new();
    let weight = |puppet: &Puppet| puppet.character().posed(|pose| pose.weights(&(0..1))[0]);
    assert_eq!(weight(&puppet), 0.25);
    assert_eq!(weight(puppet.play("Grin").after(0.5)), 0.5);
    puppet.playback.set_morph("Smile", Some(-1.0));
    assert_eq!(weight(&puppet), -1.0);
    puppet.playback.set_morph("Smile", None);
    assert_eq!(weight(&puppet), 0.5);
}

#[test]
fn an_unknown_name_is_reported_once_and_changes_nothing() {
    let mut puppet = Puppet::playing("Walk");
    puppet.playback.set_layer("Arms", LayerStyle::mask(&["Tail"]));
    puppet.play(Motion::clip("Ten").layer("Arms")).after(0.25).play("Wlak");
    puppet.playback.set_layer("Arms", LayerStyle::mask(&["Arm"]));
    puppet.playback.set_morph("Frown", Some(1.0));
    puppet.playback.set_ik("Upper", Some(Ik::reach(Vec3::X)));
    assert_eq!(puppet.after(0.25).after(0.25).story(), "Wlak? Arm? Frown? Upper?");
    puppet.assert_x("Hand", 0.75);
}

#[test]
fn each_call_reports_a_layer_that_was_never_added() {
    let mut puppet = Puppet::playing("Walk");
    puppet.after(0.25).playback.set_layer_weight("A", 0.5);
    assert_eq!(puppet.after(0.0).story(), "A?");
    puppet.playback.stop("B", 0.0);
    assert_eq!(puppet.after(0.0).story(), "B?");
    puppet.playback.seek("C", 0.0);
    puppet.play(Motion::clip("Ten").layer("D")).after(0.25).assert_x("Hand", 0.5);
    assert_eq!((&*puppet.story(), puppet.playback.layers.len()), ("C? D?", 1));
}

#[test]
fn a_clip_goes_on_when_it_is_asked_for_by_another_of_its_names() {
    let mut puppet = Puppet::playing("0");
    puppet.after(0.25).play(Motion::clip("Walk").fade(0.0)).after(0.25).assert_x("Hand", 0.5);
    puppet.play(Motion::clip("0").speed(0.5)).after(0.5).assert_x("Hand", 0.75);
    puppet.play(Motion::clip("Walk").restart().fade(0.0)).after(0.125).assert_x("Hand", 0.125);
}

#[test]
fn a_borrowed_clip_finds_its_bones_by_name() {
    let joints = vec![joint("Horn", None, Vec3::ZERO), joint("Tail", Some(0), Vec3::ZERO)];
    let moved = |at| channel(at, Property::Position, &[(0.0, Vec4::X * 7.0)]);
    let clips = vec![clip("Walk", 1.0, vec![moved(0), moved(1)])];
    let lender = Rig::new(RigSource { joints, clips, ..RigSource::default() }).unwrap();
    let mut puppet = Puppet::of(Library::new(rig(usual_clips()), [("goat", lender.into())], None));
    for (name, tail) in [("goat", 7.0), ("Walk", 0.0), ("goat/Walk", 7.0), ("2", 10.0)] {
        puppet.play(Motion::clip(name).fade(0.0)).after(0.0).assert_x("Tail", tail);
        puppet.assert_x("Root", 0.0);
    }
}

#[test]
fn a_stored_playback_goes_on_as_the_one_that_never_stopped() {
    let mut puppet = Puppet::playing(Motion::blend("speed", [("Walk", 0.0), ("Run", 1.0)]));
    puppet.playback.set_parameter("speed", 0.3);
    puppet.playback.set_ik("Hand", Some(Ik::reach(Vec3::ONE).pole(Vec3::Z)));
    puppet.after(0.37).play(Motion::clip("Ten").once().event("x", 0.5).fade(0.9)).after(0.11);
    let mut loaded = Puppet::new();
    loaded.playback = serde_json::from_str(&json!(puppet.playback).to_string()).unwrap();
    for _ in 0..5 {
        assert_eq!(loaded.after(0.21).bone("Hand"), puppet.after(0.21).bone("Hand"));
    }
    assert_eq!([loaded.story(), puppet.story()], ["x Ten."; 2]);
}

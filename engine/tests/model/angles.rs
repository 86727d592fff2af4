//! Yaw, pitch and roll, beside Squirrel's Euler angles.

use crate::harness::*;
use scurry::from_euler_angles;

#[test]
fn a_pitch_looks_up_whichever_way_the_nut_faces() {
    let mut game = Game::new(app());
    for yaw in [0.0_f32, 1.5, 3.0, -2.0] {
        let file = json!({"type": "WorldNut", "name": "Eye", "yawPitchRoll": [yaw, 0.5, 0]});
        let eye = game.load(&file.to_string());
        let level = vec3(-yaw.sin(), 0.0, yaw.cos());
        assert_near(game.nut(eye).forward(), level * 0.5_f32.cos() + Vec3::Y * 0.5_f32.sin());
        assert!((game.nut(eye).rotation() * Vec3::X).y.abs() < 1e-6, "it rolls");
        assert_eq!(game.world().property(eye, "yawPitchRoll").unwrap(), json!([yaw, 0.5, 0.0]));
    }
}

#[test]
fn a_roll_lowers_the_right_side_and_the_angles_come_back() {
    assert!((Quat::from_yaw_pitch_roll(2.0, 0.3, 0.4) * Vec3::X).y < -0.3);
    assert_near(
        Quat::from_yaw_pitch_roll(2.0, -0.3, 0.4).to_yaw_pitch_roll().into(),
        vec3(2.0, -0.3, 0.4),
    );
}

#[test]
fn both_spellings_in_one_object_are_refused() {
    let file = r#"{"type": "WorldNut", "name": "A", "eulerAngles": [0, 1, 0],
        "yawPitchRoll": [1, 0, 0]}"#;
    let error = Game::new(app()).world().instantiate_text(file).err().unwrap();
    assert_says(&error, &["not both"]);
    assert_eq!(error.line(), Some(2));
}

#[test]
fn the_spelling_of_whoever_places_a_prefab_decides() {
    let prefab = |key: &str| json!({"type": "WorldNut", "name": "It", key: [1, 1, 1]}).to_string();
    let (euler, yaw) = (prefab("eulerAngles"), prefab("yawPitchRoll"));
    let files = [("eulerAngles.nut", &*euler), ("yawPitchRoll.nut", &*yaw)];
    let folder = crate::prefabs::armoury(r#"{"type": "Nut", "name": "Scene"}"#, &files);
    let mut game = Game::new(app().project(folder.path()));
    for (file, wanted) in [
        (
            json!({"prefab": "eulerAngles.nut", "yawPitchRoll": [3, 0.5, 0]}),
            Quat::from_yaw_pitch_roll(3.0, 0.5, 0.0),
        ),
        (
            json!({"prefab": "yawPitchRoll.nut", "eulerAngles": [0.5, 3, 0]}),
            from_euler_angles(vec3(0.5, 3.0, 0.0)),
        ),
        (json!({"prefab": "yawPitchRoll.nut"}), Quat::from_yaw_pitch_roll(1.0, 1.0, 1.0)),
    ] {
        let nut = game.load(&file.to_string());
        assert_eq!(game.nut(nut).rotation(), wanted);
    }
}

#[test]
fn a_type_that_has_a_property_of_that_name_keeps_it() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    #[serde(default)]
    struct Gimbal {
        yaw_pitch_roll: String,
    }
    impl Nut for Gimbal {
        type Base = WorldNut;
    }
    let mut game = Game::new(app().register::<Gimbal>("Gimbal"));
    let file =
        r#"{"type": "Gimbal", "name": "A", "yawPitchRoll": "free", "eulerAngles": [0, 1, 0]}"#;
    let nut = game.load(file);
    assert_eq!(game.world().property(nut, "yawPitchRoll").unwrap(), "free");
    assert_eq!(game.nut(nut).rotation(), from_euler_angles(Vec3::Y));
}

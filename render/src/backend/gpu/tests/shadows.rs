//! Where shadows fall.

use super::*;

const SHADOWED: &str = "shadows geometry lighting toneMapping";
const SIDE: u32 = 129;

fn casting(light: Light) -> Light {
    Light { cast_shadows: true, ..light }
}

/// A white floor, seen from 4 m above with +Z up, and a roof of 1 m x 1 m that faces down.
fn yard(names: &str, roof: Vec3) -> Studio {
    let mut studio = Studio::new();
    studio.passes(names);
    studio.set(|it| (it.shadows.distance, it.shadows.resolution) = (12.0, Some(1024)));
    studio.stage.view.size = [SIDE; 2];
    studio.stage.view.position = Vec3::Y * 4.0;
    studio.stage.view.rotation = Quat::from_rotation_arc(Vec3::Z, Vec3::NEG_Y);
    for (slot, normal, side, place) in
        [(0, Vec3::Y, 400.0, Vec3::ZERO), (1, Vec3::NEG_Y, 1.0, roof)]
    {
        let batch = studio.stage.batch(squares(&[(Vec3::ZERO, normal, side)]), Vec3::ONE);
        studio.stage.put(slot, batch, Affine3A::from_translation(place));
    }
    studio
}

/// Checks each pixel of the floor that is clear of an edge against a ray to the light.
#[track_caller]
fn assert_traced(studio: &mut Studio, source: Light, roof: Vec3) {
    let [open, shadowed] = [source, casting(source)].map(|source| studio.lit(&[source]));
    let mut dark = 0;
    for (x, y) in (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)) {
        let point = Vec3::new(x as f32 - 64.0, 0.0, 64.0 - y as f32) * 8.0 / SIDE as f32;
        let is_sun = source.kind == LightKind::Directional;
        let ray = if is_sun { -source.direction } else { source.position - point };
        let outside = (point + ray * roof.y / ray.y - roof).abs().max_element() - 0.5;
        let (open, found) = (pixel(&open, x, y)[0], pixel(&shadowed, x, y)[0]);
        if outside < -0.14 {
            assert_eq!(found, 0, "{point} is lit");
            dark += usize::from(open > 50);
        } else if outside > 0.14 {
            assert!(found.abs_diff(open) <= 1, "{point} has {found} of {open}");
        }
    }
    assert!(dark > 80, "{dark} pixels are in shadow");
}

#[test]
fn a_shadow_falls_where_the_geometry_says_and_nowhere_else() {
    let roof = Vec3::new(0.6, 1.0, -0.4);
    let lamp = Light { position: Vec3::new(-0.5, 2.2, 0.3), ..Light::default() };
    let spot = Light { kind: LightKind::Spot, direction: Vec3::new(0.4, -1.0, 0.0), ..lamp };
    for names in [SHADOWED, "shadows forward"] {
        let mut studio = yard(names, roof);
        // Under the low sun, the filter and the bias reach 11 texels along the floor. These are 9 mm.
        studio.set(|it| (it.shadows.distance, it.shadows.resolution) = (6.0, Some(2048)));
        for source in [
            sun(Vec3::NEG_Y),
            sun(Vec3::new(-2.0, -1.0, 1.0)),
            lamp,
            Light { inner_angle: 0.9, outer_angle: 0.9, ..spot },
            Light { inner_angle: 2.0, outer_angle: 2.0, ..spot },
        ] {
            assert_traced(&mut studio, source, roof);
        }
    }
}

#[test]
fn what_is_out_of_sight_casts_a_shadow_also_once_it_has_settled_and_moved() {
    let mut studio = yard(SHADOWED, Vec3::new(-300.0, 300.0, 0.0));
    let source = sun(Vec3::new(1.0, -1.0, 0.0));
    studio.stage.view.size = [4, 4];
    (0..16).for_each(|_| studio.stage.frame(&mut studio.renderer));
    studio.stage.view.size = [SIDE; 2];
    assert_traced(&mut studio, source, Vec3::new(-300.0, 300.0, 0.0));
    studio.stage.shift(1, at(-301.0, 300.0, 2.0));
    assert_traced(&mut studio, source, Vec3::new(-301.0, 300.0, 2.0));
}

#[test]
fn a_mask_casts_the_shadow_of_what_is_left_of_it() {
    let mut studio = yard(SHADOWED, Vec3::Y * 5.0);
    studio.stage.shift(1, at(0.0, 5.0, 0.0) * scaled(4.0, 1.0, 4.0));
    let [whole, half, none] = [0.0, 0.5, 1.0].map(|alpha_cutoff| {
        studio.restyle(1, |it| {
            it.texture = texture([64, 1], |x, _| [255, 255, 255, if x < 32 { 0 } else { 250 }]);
            (it.alpha_mode, it.alpha_cutoff) = (AlphaMode::Mask, alpha_cutoff);
        });
        let image = studio.lit(&[casting(sun(Vec3::NEG_Y))]);
        (0..SIDE).map(|x| 1.0 - light(&image, x, 64).x).sum::<f32>() * 8.0 / SIDE as f32
    });
    assert_close(whole, 4.0, 0.02);
    assert_close(half, 2.0, 0.04);
    assert_eq!(none, 0.0);
}

#[test]
fn an_edge_keeps_still_as_the_camera_moves_and_is_as_soft_as_it_is_told() {
    let mut studio = yard(SHADOWED, Vec3::new(0.5, 6.0, 0.0));
    studio.set(|it| (it.shadows.resolution, it.shadows.taps) = (Some(128), Some(1)));
    studio.stage.lights = vec![casting(sun(Vec3::new(0.02, -1.0, 0.01)))];
    let row =
        |image: &Image, from| Vec::from_iter((from..from + 60).map(|x| light(image, x, 64).x));
    let before = row(&studio.shoot(), 40);
    assert!(before.iter().any(|&lit| lit > 0.1 && lit < 0.9), "{before:?}");
    for pixels in 1..6 {
        studio.stage.view.position.x = pixels as f32 * 8.0 / SIDE as f32;
        let after = row(&studio.shoot(), 40 - pixels);
        assert!(before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 0.03), "{after:?}");
    }

    let [sharp, soft] = [0.0, 3.0].map(|softness| {
        studio.set(|it| {
            (it.shadows.resolution, it.shadows.taps) = (Some(512), Some(16));
            it.shadows.softness = softness;
        });
        let row = row(&studio.shoot(), 40);
        assert_close(row.iter().map(|lit| 1.0 - lit).sum::<f32>() * 8.0 / SIDE as f32, 1.0, 0.08);
        row.iter().filter(|&&lit| lit > 0.03 && lit < 0.97).count()
    });
    assert!(soft >= sharp + 4, "{sharp} and {soft} pixels");
}

#[test]
fn cascades_join_without_a_seam_and_the_last_fades_out() {
    let mut studio = yard(SHADOWED, Vec3::ZERO);
    studio.set(|it| (it.shadows.cascades, it.shadows.distance) = (Some(4), 20.0));
    studio.stage.shift(1, at(0.0, 50.0, 0.0) * scaled(400.0, 1.0, 400.0));
    studio.stage.lights = vec![casting(sun(Vec3::NEG_Y))];
    studio.stage.view.size = [3, 3];
    let lit = Vec::from_iter((1..46).map(|step| {
        studio.stage.view.position.y = step as f32 / 2.0;
        light(&studio.shoot(), 1, 1).x
    }));
    assert!(lit[..36].iter().all(|&it| it == 0.0) && lit.is_sorted() && lit[41] > 0.99, "{lit:?}");
    assert!(lit.iter().filter(|&&it| it > 0.05 && it < 0.95).count() >= 2, "{lit:?}");
}

#[test]
fn the_nearest_lights_get_the_maps_and_a_list_without_shadows_plans_none() {
    let mut studio = yard(SHADOWED, Vec3::Y);
    let spot = |x| Light {
        kind: LightKind::Spot,
        position: Vec3::new(x, 2.0, 0.0),
        direction: Vec3::NEG_Y,
        outer_angle: 0.5,
        range: 3.0,
        ..casting(Light::default())
    };
    let point = Light { kind: LightKind::Point, ..spot(1.5) };
    studio.stage.lights = vec![spot(3.0), spot(50.0), point, spot(1.0), spot(2.0), spot(f32::NAN)];
    let mut served = |names, most| {
        studio.passes(names);
        studio.set(|it| it.shadows.local_maps = Some(most));
        Vec::from_iter(studio.stage.record().0.main.shadows.iter().map(|map| map.light))
    };
    assert_eq!(served(SHADOWED, 2), [3, 4]);
    assert_eq!(served(SHADOWED, 32), [3, 2, 2, 2, 2, 2, 2, 4, 0]);
    assert_eq!(served(DEFERRED, 32), [0; 0]);
}

#[test]
fn the_main_view_carries_the_transform_of_what_only_a_shadow_map_sees() {
    let mut studio = yard(SHADOWED, Vec3::Y * 50.0);
    studio.stage.lights = vec![casting(sun(Vec3::NEG_Y))];
    let (packet, stats) = studio.stage.record();
    let slots = Vec::from_iter(packet.main.instances.iter().map(|it| it.slot));
    assert_eq!((stats.visible, slots), (1, vec![0, 1]));
}

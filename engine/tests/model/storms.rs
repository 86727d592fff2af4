//! Messages that multiply are stopped, and heavy traffic is not.

use crate::harness::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Gossip {
    heard: u32,
    /// Whether it passes rumours on through the world, and not from its hook.
    defers: bool,
}

struct Rumour;

impl Nut for Gossip {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Rumour>();
    }
}

impl Receive<Rumour> for Gossip {
    fn receive(&mut self, cx: &mut Context, _: &Rumour) {
        self.heard += 1;
        for other in cx.world().all::<Self>().map(NutRef::id) {
            match self.defers {
                true => cx.defer(move |world| _ = world.edit(other).send(Rumour)),
                false => drop(cx.edit(other).send(Rumour)),
            }
        }
    }
}

#[test]
fn a_storm_is_stopped_at_the_same_message_at_any_worker_count_and_others_still_get_theirs() {
    for (count, defers, rounds) in [(2, false, 64), (40, false, 64), (3, true, 64), (3, false, 1)] {
        let heard = Log::new();
        let app = || {
            let app = app().register::<Gossip>("Gossip").option("Max Sync Rounds", rounds);
            app.option("Max Messages", 5000)
        };
        each_with(app, |game| {
            let counter = game.add(
                "Counter",
                actor(|_, cx, on| {
                    if let On::Poke(left @ 1..) = on {
                        let me = cx.me().id();
                        cx.edit(me).send(Poke(left - 1));
                    }
                }),
            );
            let gossips =
                Vec::from_iter((0..count).map(|_| game.add("G", Gossip { heard: 0, defers })));
            game.edit(|world| {
                world.edit(gossips[0]).send(Rumour);
                world.edit(counter).send(Poke(30));
            });
            game.steps(20);

            let mut errors = game.errors();
            errors.retain(|error| rounds > 1 || error.kind() != ErrorKind::TooManyRounds);
            assert_eq!(errors.len(), 1, "{errors:?}");
            assert_says(&errors[0], &["Gossip answers", "5000"]);
            assert_eq!(game.actor(counter).pokes().len(), 31);
            let total = |game: &Game| -> u32 {
                gossips.iter().map(|&it| game.world().fields::<Gossip>(it).unwrap().heard).sum()
            };
            let after_storm = total(game);
            game.steps(2);
            assert!(after_storm == total(game) && after_storm < 20_000, "{after_storm}");
            heard.push(after_storm);
        });
        assert!(heard.take().windows(2).all(|pair| pair[0] == pair[1]));
    }
}

#[test]
fn many_nuts_that_each_get_a_few_messages_do_not_count_toward_the_limit() {
    each_with(
        || app().option("Max Messages", 1000),
        |game| {
            let listeners = Vec::from_iter((0..50).map(|_| game.add("L", Actor::default())));
            let audience = listeners.clone();
            let relay = game.add(
                "Relay",
                actor(move |_, cx, on| {
                    for &listener in audience.iter().filter(|_| on == On::Poke(0)) {
                        cx.edit(listener).send(Poke(0));
                    }
                }),
            );
            // Each answers itself twice, and 20 of them also tell the relay.
            let crowd = game.crowd(actor(move |me, cx, on| {
                if let On::Poke(left @ 1..) = on {
                    let id = cx.me().id();
                    cx.edit(id).send(Poke(left - 1));
                    if left == 2 && me.count < 20 {
                        cx.edit(relay).send(Poke(0));
                    }
                }
            }));
            game.edit(|world| crowd.iter().for_each(|&it| _ = world.edit(it).send(Poke(2))));
            assert!(crowd.iter().all(|&it| game.actor(it).pokes() == [2, 1, 0]));
            assert!(listeners.iter().all(|&it| game.actor(it).pokes().len() == 20));
        },
    );
}

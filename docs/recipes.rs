//! Plays each recipe of `recipes.md`. The build script cuts them out of that page.

use fulcrum2d::{BodyDef, BodyId, BodyType, CharacterDef, Result, Shape, World};

/// A floor from -10 to 10, and a hero who stands in its middle.
fn stage() -> Result<(World, BodyId)> {
    let mut world = World::default();
    let floor = world.create_body(BodyDef::default().position([0.0, -0.5]))?;
    world.create_collider(floor, Shape::rectangle(20.0, 1.0)?)?;
    let hero = world.create_body(BodyDef::new(BodyType::Kinematic).position([0.0, 0.9]))?;
    world.create_collider(hero, Shape::capsule([0.0, -0.6], [0.0, 0.6], 0.3)?)?;
    world.create_character(hero, CharacterDef::default())?;
    world.step(1.0 / 60.0).map(|()| (world, hero))
}

mod coyote_time {
    include!(concat!(env!("OUT_DIR"), "/coyote_time.rs"));

    #[test]
    fn a_late_press_jumps_and_a_later_one_does_not() -> Result<()> {
        for (late, jumps) in [(3, true), (12, false)] {
            let ((mut world, hero), mut jumper, mut airborne) = (super::stage()?, Jumper::default(), 0);
            world.character_mut(hero)?.walk(6.0)?;
            while airborne <= late {
                let mut hero = world.character_mut(hero)?;
                airborne += i32::from(!hero.get().is_grounded());
                jumper.update(&mut hero, airborne == late)?;
                world.step(DT)?;
            }
            assert_eq!(world.character(hero)?.vertical_speed() > 5.0, jumps);
        }
        Ok(())
    }
}

mod wall_jump {
    include!(concat!(env!("OUT_DIR"), "/wall_jump.rs"));

    #[test]
    fn the_hero_climbs_a_shaft() -> Result<()> {
        let (mut world, hero) = super::stage()?;
        for x in [-1.5, 1.5] {
            let wall = world.create_body(BodyDef::default().position([x, 50.0]))?;
            world.create_collider(wall, Shape::rectangle(1.0, 100.0)?)?;
        }
        world.character_mut(hero)?.set_velocity([4.0, 6.0])?;
        for _ in 0..180 {
            wall_jump(&mut world.character_mut(hero)?)?;
            world.step(1.0 / 60.0)?;
        }
        assert!(world.body(hero)?.position().y > 10.0);
        Ok(())
    }
}

mod knock_back {
    include!(concat!(env!("OUT_DIR"), "/knock_back.rs"));

    #[test]
    fn spikes_throw_the_hero_back() -> Result<()> {
        let (mut world, hero) = super::stage()?;
        let spikes = world.create_body(BodyDef::default().position([2.0, 0.0]))?;
        world.create_collider(spikes, ColliderDef::new(Shape::circle(0.5)?).sensor(true).user_data(SPIKES))?;
        allow_knocks(&mut world, hero)?;
        world.character_mut(hero)?.walk(3.0)?;
        for _ in 0..70 {
            world.step(1.0 / 60.0)?;
            flinch(&mut world, hero)?;
        }
        assert!(world.body(hero)?.position().x < -1.0);
        Ok(())
    }
}

mod grappling_rope {
    include!(concat!(env!("OUT_DIR"), "/grappling_rope.rs"));

    #[test]
    fn the_rope_lifts_the_hero() -> Result<()> {
        let (mut world, hero) = super::stage()?;
        let roof = world.create_body(BodyDef::default().position([0.0, 8.5]))?;
        world.create_collider(roof, Shape::rectangle(40.0, 1.0)?)?;
        world.create_character(hero, CharacterDef::default().knock_back(true))?;
        let rope = grapple(&mut world, hero, Vec2::new(10.0, 20.0))?.unwrap();
        for _ in 0..120 {
            reel_in(&mut world, rope, 2.0)?;
            world.step(DT)?;
        }
        assert!(world.joint(rope)?.length() < 4.5 && world.body(hero)?.position().y > 3.0);
        Ok(())
    }
}

mod trajectory_preview {
    include!(concat!(env!("OUT_DIR"), "/trajectory_preview.rs"));

    #[test]
    fn the_shot_follows_its_preview() -> Result<()> {
        let (mut world, _) = super::stage()?;
        let ball = world.create_body(BodyDef::new(BodyType::Dynamic).position([-6.0, 1.0]))?;
        world.create_collider(ball, ColliderDef::new(Shape::circle(0.2)?).restitution(0.7))?;
        let path = preview(&world, ball, Vec2::new(4.0, 3.0), 120)?;
        world.body_mut(ball)?.set_velocity([4.0, 3.0])?;
        for point in path {
            world.step(DT)?;
            assert_eq!(world.body(ball)?.position(), point);
        }
        Ok(())
    }
}

mod rollback {
    include!(concat!(env!("OUT_DIR"), "/rollback.rs"));

    #[test]
    fn a_correction_gives_the_punctual_result() -> Result<()> {
        let new = || {
            super::stage().map(|(world, hero)| Game {
                ring: std::array::from_fn(|_| world.snapshot()),
                world,
                hero,
                inputs: vec![],
            })
        };
        let (mut punctual, mut late) = (new()?, new()?);
        for frame in 0..30 {
            punctual.advance(if frame == 22 { -1.0 } else { 1.0 })?;
            late.advance(1.0)?;
        }
        assert_ne!(late.world.state_hash(), punctual.world.state_hash());
        late.correct(22, -1.0)?;
        assert_eq!(late.world.state_hash(), punctual.world.state_hash());
        Ok(())
    }
}

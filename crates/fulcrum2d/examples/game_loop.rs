//! The engine alone, in a loop of your own: fixed steps, drawing between them, and a rollback.
//!
//! Run it with `cargo run -p fulcrum2d --example game_loop`.

use std::time::{Duration, Instant};

use fulcrum2d::{BodyDef, BodyType, ColliderDef, Result, Shape, World};

const STEP: f32 = 1.0 / 60.0;
/// The most time that one frame catches up on, so that a slow frame cannot make the next slower.
const LONGEST_FRAME: f32 = 0.25;

fn main() -> Result<()> {
    let mut world = World::default();
    let ground = world.create_body(BodyDef::default().position([0.0, -0.5]))?;
    world.create_collider(ground, Shape::rectangle(20.0, 1.0)?)?;
    let ball = world.create_body(BodyDef::new(BodyType::Dynamic).position([0.0, 4.0]))?;
    world.create_collider(ball, ColliderDef::new(Shape::circle(0.5)?).restitution(0.6))?;
    let start = world.snapshot();

    let (mut last_frame, mut owed, mut steps) = (Instant::now(), 0.0, 0);
    let mut before = world.body(ball)?.position();
    while steps < 150 {
        let now = Instant::now();
        owed += (now - last_frame).as_secs_f32().min(LONGEST_FRAME);
        last_frame = now;

        while owed >= STEP {
            before = world.body(ball)?.position();
            world.step(STEP)?;
            (owed, steps) = (owed - STEP, steps + 1);
            for hit in world.events().hits() {
                println!("a bounce at {:.1} m/s", hit.approach_speed);
            }
        }

        // A frame falls between two steps, so draw the ball that far along its way.
        let shown = before.lerp(world.body(ball)?.position(), owed / STEP);
        println!("|{}o", " ".repeat((shown.y * 10.0) as usize));
        std::thread::sleep(Duration::from_millis(70));
    }

    // Whatever the frames were, the same steps from the same state give the same bits.
    let hash = world.state_hash();
    world.restore(&start);
    for _ in 0..steps {
        world.step(STEP)?;
    }
    assert_eq!(world.state_hash(), hash);
    println!("rolled back, and took the same {steps} steps to the same state");
    Ok(())
}

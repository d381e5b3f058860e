//! Drops a coast, whose points come on standard input, and sees it come to rest on a vector level. `outside` runs it.

use fulcrum2d::{BodyDef, BodyType, Outline, Shape, SimdLevel, Vec2, World, WorldDef};

fn drop_coast(coast: &[Vec2], level: SimdLevel) -> fulcrum2d::Result<u64> {
    let mut world = World::new(WorldDef::default().simd(level))?;
    let ground = world.create_body(BodyDef::default().position([0.0, -0.5]))?;
    world.create_collider(ground, Shape::rectangle(100.0, 1.0)?)?;
    let island = world.create_body(BodyDef::new(BodyType::Dynamic).position([0.0, 8.0]))?;
    world.create_collider(island, Shape::outline(&Outline::new([coast.to_vec()])?)?)?;
    for _ in 0..900 {
        world.step(1.0 / 60.0)?;
    }

    let island = world.body(island)?;
    let rotation = Vec2::from_angle(island.angle());
    let lowest = coast.iter().map(|&point| (island.position() + rotation.rotate(point)).y).fold(f32::MAX, f32::min);
    println!("{level}: {} points rest {:.1} mm from the ground", coast.len(), 1e3 * lowest);
    assert!(!island.is_awake() && lowest.abs() < 0.01);
    Ok(world.state_hash())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let words = text.split(['[', ']', ',', ' ', '\n']).filter(|word| !word.is_empty());
    let numbers = words.map(str::parse).collect::<Result<Vec<f32>, _>>()?;
    let coast: Vec<Vec2> = numbers.chunks(2).map(Vec2::from_slice).collect();

    let best = SimdLevel::available().pop().filter(|&level| level != SimdLevel::Scalar).ok_or("no vector level")?;
    assert_eq!(drop_coast(&coast, best)?, drop_coast(&coast, SimdLevel::Scalar)?);
    Ok(())
}

//! The values of script fields.

use fulcrum_scene::Property;

use super::tree::{Node, Value, scalar};

/// The `Data` of a field whose `Type` is `kind`. `None` if it is not of that type.
pub(super) fn value(kind: &str, data: &Node) -> Option<Property> {
    let float = |node| scalar(node)?.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    if let Value::List(parts) = &data.value {
        return parts.iter().map(float).collect::<Option<Vec<_>>>().map(Property::from);
    }
    let text = scalar(data)?;
    let integer = || text.trim().parse::<i64>().map(Property::from).or(text.trim().parse::<u64>().map(Property::from));
    match kind.to_lowercase().as_str() {
        "float" | "double" => float(data).map(Property::from),
        "bool" => text.trim().to_lowercase().parse::<bool>().ok().map(Property::from),
        "byte" | "short" | "int" | "long" | "ubyte" | "ushort" | "uint" | "ulong" => integer().ok(),
        // An entity's id is text here, and so are a `Char` and the types that forks add.
        _ => Some(text.into()),
    }
}

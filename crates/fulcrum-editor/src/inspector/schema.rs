//! The scene file's JSON Schema as the tables that forms are made from. So a key that is added to
//! the file appears in the inspector by itself.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use fulcrum_scene::SceneFile;

use super::value::Value;

pub struct Field {
    pub key: String,
    /// The key of the table or the list that it is in.
    pub table: String,
    pub description: String,
    pub kind: Kind,
    pub default: Option<Value>,
    pub is_required: bool,
    pub may_be_null: bool,
    pub is_of_joint: bool,
}

pub enum Kind {
    Flag,
    Number,
    Integer(RangeInclusive<i128>),
    Text,
    Color,
    /// One of these.
    Word(Vec<String>),
    /// Any of these.
    Words(Vec<String>),
    Tuple(Box<Kind>, usize),
    List(Box<Kind>),
    Table(Table),
    /// Any names with any values.
    Free,
}

#[derive(Default)]
pub struct Table {
    /// Exactly one of these keys is given, unless there are none.
    pub variants: Vec<Field>,
    pub fields: Vec<Field>,
}

pub struct Tables {
    pub entity: Table,
    pub world: Table,
}

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let root: Value = serde_json::from_str(&SceneFile::json_schema()).expect("the schema is JSON");
    let reader = Reader { definitions: root.get("definitions").unwrap_or(&Value::Null) };
    let table = |name, key| reader.table(reader.definitions.get(name).unwrap_or(&Value::Null), key, false);
    Tables { entity: table("EntityDef", "entity"), world: table("WorldSettings", "world") }
});

#[cfg(test)]
impl Table {
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.key == key)
    }
}

impl Kind {
    /// Whether a value has the right nesting of lists.
    pub fn accepts(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Tuple(item, _) | Self::List(item), Value::List(items)) => items.iter().all(|one| item.accepts(one)),
            (Self::Tuple(..) | Self::List(_), _) | (_, Value::List(_)) => false,
            _ => true,
        }
    }
}

struct Reader<'a> {
    definitions: &'a Value,
}

fn list<'a>(schema: &'a Value, key: &str) -> &'a [Value] {
    schema.get(key).map_or(&[], Value::items)
}

fn has_type(schema: &Value, name: &str) -> bool {
    schema.get("type").into_iter().chain(list(schema, "type")).any(|given| given.text() == Some(name))
}

fn requires(schema: &Value, key: &str) -> bool {
    list(schema, "required").iter().any(|required| required.text() == Some(key))
}

impl Reader<'_> {
    fn kind(&self, schema: &Value, key: &str, is_of_joint: bool) -> Kind {
        let number = |name| schema.get(name).and_then(Value::number);
        if let Some(name) = schema.get("$ref").and_then(Value::text).and_then(|path| path.rsplit('/').next()) {
            match name {
                "Color" => Kind::Color,
                "Properties" => Kind::Free,
                _ => self.kind(self.definitions.get(name).unwrap_or(&Value::Null), key, name == "Joint"),
            }
        } else if let Some(first) = list(schema, "allOf").first().or(list(schema, "anyOf").first()) {
            self.kind(first, key, is_of_joint)
        } else if let words @ [_, ..] = list(schema, "enum") {
            Kind::Word(words.iter().filter_map(|word| Some(word.text()?.into())).collect())
        } else if let Some(items) = schema.get("items") {
            match (self.kind(items, key, is_of_joint), number("maxItems")) {
                (Kind::Word(words), _) => Kind::Words(words),
                (item, Some(count)) => Kind::Tuple(Box::new(item), count as usize),
                (item, None) => Kind::List(Box::new(item)),
            }
        } else if has_type(schema, "boolean") {
            Kind::Flag
        } else if has_type(schema, "number") {
            Kind::Number
        } else if has_type(schema, "string") {
            Kind::Text
        } else if has_type(schema, "integer") {
            Kind::Integer(match schema.get("format").and_then(Value::text) {
                Some("uint64") => 0..=u64::MAX.into(),
                Some("uint32") => 0..=u32::MAX.into(),
                _ => i32::MIN.into()..=i32::MAX.into(),
            })
        } else {
            Kind::Table(self.table(schema, key, is_of_joint))
        }
    }

    fn table(&self, schema: &Value, key: &str, is_of_joint: bool) -> Table {
        let choices = list(schema, "oneOf");
        let is_variant = |field: &Field| choices.iter().any(|choice| requires(choice, &field.key));
        let all = std::iter::once(schema).chain(choices).flat_map(|part| self.fields(part, key, is_of_joint));
        let (mut variants, fields): (Vec<_>, _) = all.partition(is_variant);
        variants.iter_mut().for_each(|variant| variant.is_required = false);
        Table { variants, fields }
    }

    fn fields(&self, schema: &Value, table: &str, is_of_joint: bool) -> Vec<Field> {
        let entries = schema.get("properties").into_iter().flat_map(Value::entries);
        // The hierarchy has a panel of its own, and would make this endless.
        let mut entries: Vec<_> = entries.filter(|(key, _)| *key != "children").collect();
        entries.sort_by_key(|(_, entry)| entry.get("x-order").and_then(Value::number).map(|order| order as u32));
        let field = |(key, entry): (&String, &Value)| Field {
            key: key.clone(),
            table: table.into(),
            description: entry.get("description").and_then(Value::text).unwrap_or("").replace('\n', " "),
            kind: self.kind(entry, key, is_of_joint),
            default: entry.get("default").cloned(),
            is_required: requires(schema, key),
            may_be_null: std::iter::once(entry).chain(list(entry, "anyOf")).any(|part| has_type(part, "null")),
            is_of_joint,
        };
        entries.into_iter().map(field).collect()
    }
}

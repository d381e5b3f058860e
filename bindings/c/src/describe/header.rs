//! The catalog as C.

use std::collections::BTreeSet;

use fulcrum2d_c::catalog::{Catalog, Function, Kind, Member, Type};
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

const WIDTH: usize = 120;

const SCALARS: [(&str, &str, &str); 7] = [
    ("f32", "float", "Float"),
    ("bool", "bool", "Bool"),
    ("u8", "uint8_t", "Byte"),
    ("u32", "uint32_t", "Uint"),
    ("i32", "int32_t", "Int"),
    ("u64", "uint64_t", "Bits"),
    ("Text", "const char *", "Text"),
];

fn comment(doc: &str, indent: &str) -> String {
    let (first, next) = (format!("{indent}/** "), format!("{indent} * "));
    let options = textwrap::Options::new(WIDTH - " */".len()).initial_indent(&first).subsequent_indent(&next);
    if doc.is_empty() { String::new() } else { textwrap::fill(doc.trim(), options) + " */\n" }
}

fn declaration(c_type: &str, name: &str) -> String {
    format!("{c_type}{}{name}", if c_type.ends_with('*') { "" } else { " " })
}

/// `Option<f32>` as `Option` and `f32`.
fn generic(name: &str) -> Option<(&str, &str)> {
    name.trim().strip_suffix('>')?.split_once('<').map(|(outer, inner)| (outer.trim(), inner.trim()))
}

/// Writes each type before the first thing that uses it.
struct Writer<'a> {
    catalog: &'a Catalog,
    declared: BTreeSet<String>,
    text: String,
}

impl Writer<'_> {
    /// What follows `f2d_` in the name of a type, or of one that holds it.
    fn stem(&self, name: &str) -> String {
        match generic(name) {
            Some(("Option", inner)) => format!("Optional{}", self.stem(inner)),
            Some(("Vec", inner)) => format!("{}Array", self.stem(inner)),
            Some((outer, inner)) => format!("{}{outer}", self.stem(inner)),
            None if ["World", "Shape", "Outline", "Snapshot", "Helper"].contains(&name) => format!("{name}Id"),
            None => SCALARS.iter().find(|scalar| scalar.0 == name).map_or(name, |scalar| scalar.2).into(),
        }
    }

    /// The C type of a Rust one, which is declared first if it has not been.
    fn c_type(&mut self, name: &str) -> String {
        if let Some(scalar) = SCALARS.iter().find(|scalar| scalar.0 == name) {
            return scalar.1.into();
        }
        if let Some(("Def", inner)) = generic(name) {
            return format!("const {} *", self.c_type(inner));
        }
        let own = format!("f2d_{}", self.stem(name));
        if self.declared.insert(own.clone()) {
            let text = self.definition(name, &own);
            self.text += &format!("\n{text}");
        }
        own
    }

    fn definition(&mut self, name: &str, own: &str) -> String {
        if let Some(&listed) = self.catalog.types.iter().find(|listed| listed.name == name) {
            return self.listed(listed, own);
        }
        let (doc, fields) = match generic(name).map(|(outer, inner)| (outer, self.c_type(inner))) {
            Some(("Option", inner)) => ("", format!("bool is_set;\n{inner} value;")),
            Some(("Vec", inner)) => ("", format!("const {inner} *items;\nsize_t count;")),
            Some((_, inner)) => ("", format!("void (*call)({inner} *, void *context);\nvoid *context;")),
            None if name.ends_with("Id") => {
                let doc = "It has meaning in its world. To name the same thing in a copy of that, change `world`.";
                (doc, format!("{} world;\nuint32_t index;\nuint32_t generation;", self.c_type("World")))
            }
            None => ("", "uint32_t index;\nuint32_t generation;".into()),
        };
        format!("{}typedef struct {own} {{\n{}\n}} {own};\n", comment(doc, ""), textwrap::indent(&fields, "    "))
    }

    fn listed(&mut self, Type { name, kind, doc, members }: &Type, own: &str) -> String {
        let mut lines = String::new();
        for (index, Member { name: member, type_name, doc }) in members.iter().enumerate() {
            lines += &comment(doc, "    ");
            lines += &match kind {
                Kind::Enum => {
                    format!("    F2D_{}_{} = {index},\n", name.to_shouty_snake_case(), member.to_shouty_snake_case())
                }
                _ => format!("    {};\n", declaration(&self.c_type(type_name), member)),
            };
        }
        let (doc, snake) = (comment(doc, ""), name.to_snake_case());
        match kind {
            Kind::Enum => format!("{doc}typedef uint32_t {own};\nenum {{\n{lines}}};\n"),
            Kind::Value | Kind::Report => format!("{doc}typedef struct {own} {{\n{lines}}} {own};\n"),
            Kind::Def => format!(
                "{doc}typedef struct {own} {{\n    /** Of this struct, in bytes. */\n    uint32_t size;\n{lines}}} {own};\n\n\
                 /** Gives every field its default, once `size` is set. */\n\
                 f2d_Status f2d_init_{snake}({own} *def);\n\n\
                 /** One whose fields have their defaults. */\n\
                 static inline {own} f2d_default_{snake}(void) {{\n    {own} def;\n    memset(&def, 0, sizeof def);\n    \
                 def.size = sizeof def;\n    f2d_init_{snake}(&def);\n    return def;\n}}\n"
            ),
        }
    }

    fn function(&mut self, function: &Function) -> String {
        let first = function.receiver.map(|receiver| (receiver, function.owner));
        let given = first.into_iter().chain(function.parameters.iter().map(|it| (it.type_name, it.name)));
        let mut parameters: Vec<String> = given.map(|(rust, name)| declaration(&self.c_type(rust), name)).collect();
        parameters.extend(function.result.map(|result| format!("{} *result", self.c_type(result))));
        let mut list = parameters.join(", ");
        if "f2d_Status ();".len() + function.name.len() + list.len() > WIDTH {
            list = format!("\n    {}", parameters.join(",\n    "));
        }
        format!("\n{}f2d_Status {}({list});\n", comment(function.doc, ""), function.name)
    }
}

pub fn header(catalog: &Catalog) -> String {
    let mut writer = Writer { catalog, declared: BTreeSet::new(), text: include_str!("preamble.h").into() };
    catalog.types.iter().for_each(|listed| drop(writer.c_type(listed.name)));
    let mut functions = String::new();
    for group in catalog.functions.chunk_by(|a, b| a.owner == b.owner) {
        functions += &format!("\n/* ---- {} ---- */\n", group[0].owner.to_upper_camel_case());
        functions.extend(group.iter().map(|function| writer.function(function)));
    }
    writer.text + &functions + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n"
}

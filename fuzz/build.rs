//! Writes the part of `c/harness.c` that follows from the header: how to fill each type, and how to call each function.

use std::fmt::Write;
use std::path::PathBuf;

use regex_lite::Regex;

const INCLUDE: &str = "../bindings/c/include";

/// The type and the name in a field or a parameter, and whether it is a pointer.
fn parts(declaration: &str) -> (&str, &str, bool) {
    let (kind, name) =
        declaration.trim().trim_start_matches("const ").split_once(' ').expect("it has a type and a name");
    (kind, name.trim_start_matches('*'), name.starts_with('*'))
}

fn filler(name: &str, body: &str) -> String {
    let fields = || body.split_terminator(';').filter(|field| !field.trim().is_empty()).map(parts);
    if let Some((_, rest)) = body.split_once("(*call)(") {
        return format!("CALLBACK({name}, {})", parts(rest).0);
    } else if body.contains("generation") {
        return format!("ID({name})");
    } else if body.contains("*items") {
        return format!("ARRAY({name}, {})", parts(body).0);
    }
    // A definition keeps most of its defaults, and says truly how large it is.
    let is_def = body.contains("uint32_t size;");
    let condition = if is_def { "if (byte() % 4 == 1)" } else { "" };
    let wanted = fields().filter(|&(_, field, is_pointer)| !is_pointer && field != "size" && field != "threads");
    let steps: String = wanted.map(|(kind, field, _)| format!("{condition} take_{kind}(&it->{field});")).collect();
    format!("static void take_{name}({name} *it) {{ {steps} }}")
}

/// `defaults` has each definition's type, with the function that makes one.
fn caller(function: &str, parameters: &str, defaults: &[[&str; 2]], ids: &[&str]) -> String {
    let (mut before, mut arguments, mut after) = (String::new(), Vec::new(), String::new());
    for (kind, name, is_pointer) in parameters.split(',').map(parts) {
        let start = defaults.iter().find(|it| it[0] == kind).map_or("{0}".into(), |it| format!("{}()", it[1]));
        before += &format!("{kind} {name}_ = {start};");
        if name != "result" {
            before += &format!("take_{kind}(&{name}_);");
        } else if ids.contains(&kind) {
            after = format!("if (!status) keep_{kind}(result_);");
        }
        arguments.push(if is_pointer { format!("OR_NULL({name}_)") } else { format!("{name}_") });
    }
    format!("{{ {before} f2d_Status status = {function}({}); {after} return status; }}", arguments.join(", "))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=c\ncargo::rerun-if-changed={INCLUDE}");
    let header = std::fs::read_to_string(format!("{INCLUDE}/fulcrum2d.h"))?;
    let header = Regex::new(r"(?s)/\*.*?\*/|//[^\n]*")?.replace_all(&header, "");
    let header = header.split_whitespace().collect::<Vec<_>>().join(" ");
    let pairs =
        |pattern| Regex::new(pattern).map(|it| Vec::from_iter(it.captures_iter(&header).map(|it| it.extract::<2>().1)));

    let mut code = String::new();
    for [plain, name] in pairs(r"typedef (u?int\d+_t) (\w+);")? {
        writeln!(code, "static void take_{name}({name} *it) {{ take_{plain}(it); }}")?;
    }
    let structs = pairs(r"typedef struct (\w+) \{(.*?)\}")?;
    for [name, body] in &structs {
        writeln!(code, "{}", filler(name, body))?;
    }
    let ids = Vec::from_iter(structs.iter().filter(|it| it[1].contains("generation")).map(|it| it[0]));
    let defaults = pairs(r"static inline (\w+) (f2d_default_\w+)\(")?;
    let mut functions = pairs(r"f2d_Status (f2d_\w+)\(([^)]*)\);")?;
    // Threads would make a run unrepeatable.
    functions.retain(|[name, _]| !name.contains("thread") && !name.contains("helper"));

    writeln!(
        code,
        "#define FUNCTION_COUNT {}\nstatic f2d_Status call(int which) {{ switch (which) {{",
        functions.len()
    )?;
    assert!(functions.len() <= 256, "one byte no longer chooses a function");
    for (index, [function, parameters]) in functions.iter().enumerate() {
        writeln!(code, "case {index}: {}", caller(function, parameters, &defaults, &ids))?;
    }
    writeln!(code, "}} abort(); }}\nstatic void destroy_all(void) {{")?;
    for [function, parameter] in functions.iter().filter(|it| it[0].ends_with("_destroy")) {
        writeln!(code, "while (count_{0}) {function}(all_{0}[--count_{0}]);", parts(parameter).0)?;
    }
    ids.iter().try_for_each(|id| writeln!(code, "count_{id} = 0;"))?;

    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("calls.c"), code + "}\n")?;
    cc::Build::new().file("c/harness.c").include(INCLUDE).include(out).warnings(false).compile("harness");
    Ok(())
}

//! A script that goes wrong stops, says where, and harms nothing else.

use fulcrum_scene::{Folder, Scene, SceneFile, Script, Source};

use crate::support::{edit, find, hash, playing, prints, script, steps};

const BALL: &str = "{id: a, body: {type: dynamic}, colliders: [circle: {radius: 0.5}]}";

/// Runs `code`, which is on line 3 of its script, and expects one error there.
#[track_caller]
fn fails(code: &str, cause: &str) {
    fails_at(3, code, cause);
}

#[track_caller]
fn fails_at(line: u32, code: &str, cause: &str) {
    let entities = [BALL, "{id: b}", "{id: c, enabled: false}"];
    let (mut scene, mut twin) = (playing(&entities), playing(&entities));
    script(&mut scene, "a", &format!("fn update() {{ this.act(); }}\nfn act() {{\n{code}\n}}"));
    script(&mut scene, "b", "fn update() { print(steps()); }");
    steps(&mut scene, 3);
    steps(&mut twin, 3);
    let (errors, lines): (Vec<_>, Vec<_>) = scene.take_script_messages().into_iter().partition(|line| line.is_error);
    let [error] = &errors[..] else { panic!("{code}: {errors:#?}") };
    let text = error.to_string();
    assert!(text.starts_with(&format!("inline script:{line}:")) && text.contains(cause), "{code}: {text}");
    assert_eq!((error.entity, error.step, lines.len()), (Some(find(&scene, "a")), 1, 3));
    assert_eq!(hash(&scene), hash(&twin));
}

#[test]
fn mistakes_are_named() {
    fails("let x = ;", "Unexpected ';'");
    fails("throw `no ${1}`;", "no 1");
    fails("1 / 0;", "Division by zero");
    fails("parse_float(`1,5`);", "`1,5` is not a number");
    fails("vec(1, 0) < vec(2, 0);", "< (vector, vector)");
    fails("this.aply_force([1, 0]);", "`entity.apply_force(force)`");
    fails("print(this.postion);", "`entity.position`");
    fails("this.score = 1;", "state.score");
    fails("this.mass = 1;", "cannot be set");
    fails("find(\"nobody\").position;", "is ()");
    fails("find(\"nobody\").remove();", "is ()");
    fails("key_down(\"lfet\");", "did you mean `left`");
    fails("this.apply_force(3);", "`force` must be a vector or an array of two numbers, not 3");
    fails("this.velocity = vec(sqrt(-1), 0);", "must be finite");
    fails("let b = find(\"b\"); b.spin = 1;", "`b` has no body");
    fails("find(\"b\").angle = 1;", "a name with `let`");
    fails("this.walk(1);", "no `character`");
    fails("this.set(#{body: #{mass: -1}});", "`mass`");
    fails("this.set(#{bdy: #{}});", "bdy");
    fails("this.add_joint(\"hinge\", #{});", "hinge");
    fails("this.color = \"blurple\";", "blurple");
    fails("set_debug(\"shape\", true);", "shape");
    fails("this.state.f = |x| x;", "cannot be kept");
    fails("let e = create(#{}); e.remove(); e.angle;", "has been removed");
}

#[test]
fn endless_work_is_stopped() {
    fails("loop {}", "operations");
    fails("loop { try { loop {} } catch {} }", "operations");
    fails("let a = []; a.pad(300, 0); loop { let b = a; }", "operations");
    fails_at(4, "for i in 0..3 {}\nlet n = 0; while n < 1 { n *= 2; }", "operations");
    fails_at(4, "this.deeper(0) }\nfn deeper(n) { this.deeper(n + 1)", "32 deep");
    fails_at(1, "this.act();", "32 deep (in this hook, or what it calls)");
}

#[test]
fn endless_growth_is_stopped() {
    fails_at(1, "let s = \"x\"; loop { s += s; }", "64 KiB");
    fails_at(1, "let a = [1]; loop { a += a; }", "10000 items");
    fails_at(1, "let a = []; a.pad(1 << 40, 0);", "10000 items");
    fails("let a = []; loop { a = [a]; }", "nest 32 deep");
    fails("let s = \"\"; s.pad(60000, 'x'); for i in 0..99 { this.state[`${i}`] = s; }", "1 MiB");
    fails("let c = find(\"c\"); loop { spawn_from(c).remove(); }", "10000 entities");
}

#[test]
fn files_the_clock_and_the_systems_math_are_out_of_reach() {
    fails("import \"other\" as other;", "import");
    fails("eval(\"1\");", "eval");
    fails("timestamp();", "no function");
    fails("sleep(1);", "no function");
    fails("2.0 ** 0.5;", "pow(x, y)");
    fails("this.set(#{script: \"other.rhai\"});", "cannot give");
    fails("create(#{children: [#{sprite: #{image: \"a.png\"}}]});", "cannot give");
}

#[test]
fn an_endless_loop_in_many_entities_is_reported_once_and_stops_them_all() {
    let mut scene = playing(&["{script: {source: 'fn update() { print(1); loop {} }'}}"; 300]);
    steps(&mut scene, 2);
    let messages = scene.take_script_messages();
    assert_eq!((messages.len(), messages.iter().filter(|message| message.is_error).count()), (301, 1));
}

#[test]
fn a_flood_of_prints_is_cut_and_hides_no_error() {
    let mut scene = playing(&[BALL]);
    script(&mut scene, "a", "fn start() { for i in 0..5000 { print(i); } throw 1; }");
    steps(&mut scene, 1);
    let messages = scene.take_script_messages();
    assert!(messages.len() == 1002 && messages[1000].to_string().contains("left out") && messages[1001].is_error);
}

#[test]
fn checking_finds_faults_without_playing_at_their_line_of_the_scene() {
    let text = "fulcrum: 1
entities:
  - script: missing.rhai
  - script: empty.rhai
  - script:
      source: |
        // Counts.

        let count = 0;
  - script: {source: 'fn start(a) {}'}
  - script: {source: 'const ME = find(`a`);'}
  - script: missing.rhai
";
    let source = Source::from_bytes("s.yaml", text.as_bytes()).unwrap();
    let mut scene = Scene::from_file(&SceneFile::parse(&source).unwrap()).unwrap();
    scene.set_folder(Folder::in_memory([("empty.rhai", "\n")]));
    let errors = Vec::from_iter(scene.check_scripts().iter().map(|error| error.locate(&source).to_string()));
    let expected = [
        "missing.rhai: no such file",
        "s.yaml:9:9: functions cannot see `count`",
        "s.yaml:10:23: the hook `start` takes no parameters",
        "s.yaml:11:34: find(id): the scene can be used only in hooks",
    ];
    assert!(
        errors.len() == 4 && errors.iter().zip(expected).all(|(error, start)| error.starts_with(start)),
        "{errors:#?}"
    );
}

#[test]
fn a_saved_file_replaces_the_code_and_keeps_the_state() {
    let folder = tempfile::tempdir().unwrap();
    let save = |update: &str| {
        let text = format!("fn start() {{ this.state.n = 0; }}\nfn update() {{ this.state.n += 1; {update} }}");
        std::fs::write(folder.path().join("a.rhai"), text).unwrap();
    };
    let mut scene = playing(&[BALL]);
    scene.set_folder(Folder::on_disk(folder.path()));
    edit(&mut scene, "a", |def| def.script = Some(Script::File("a.rhai".into())));
    let mut errors_after = |update: &str, changes: bool| {
        save(update);
        assert_eq!(scene.reload_scripts(), changes);
        steps(&mut scene, 2);
        let brief = |line: fulcrum_scene::ScriptMessage| match line.is_error {
            true => format!("line {}", line.diagnostic.position.unwrap().0),
            false => line.diagnostic.message,
        };
        Vec::from_iter(scene.take_script_messages().into_iter().map(brief))
    };
    assert_eq!(errors_after("throw 1;", false), ["line 2"]);
    assert_eq!(errors_after("throw 1;", false), [""; 0]);
    assert_eq!(errors_after("print(this.state.n);", true), ["2", "3"]);
    assert_eq!(errors_after("print(;", false), ["line 2", "4", "5"]);

    script(&mut scene, "a", "fn start() { print(`anew ${this.state.n}`); }");
    steps(&mut scene, 2);
    assert_eq!(prints(&mut scene), ["anew 5"]);
}

//! How faults are explained, and what runtime checks make of deadlock, ranges and unspecified values.

use crate::support::Project;

const STOCK: &str = "module STOCK.\ncontext C.\nUser.\n{C} n => Nat0.\nboss => User.\n---\n\
    initially n = 2.\n\
    where\nC ~> Up @ u: User.\n---\nn' = n + 1.\n\
    where\nC ~> Down @ u: User, u = boss.\n---\nn' = n - 1.\n";

const QUOTIENT: &str = "module QUOTIENT.\ncontext C.\n{C} n => Int.\n{C} m => Int.\n{C} t => Nat0.\n\
    z => Int.\n---\nz = 0.\ninitially n = 0 and m = 0 and t = 0.\nt >= 2 -> n = m.\n\
    where\nC ~> Divide.\n---\nn' = 1 / z.\nm' = n.\nt' = t + 1.\n";

const ENDLESS: &str = "f k: Nat0 => Int.\n---\nf k = (cond k = 0 => 1, true => f k + 1).\n";

#[track_caller]
fn expect(project: &Project, arguments: &str, status: i32, wanted: &[&str]) -> String {
    let finished = project.run(&format!("a.pant {arguments}"));
    let output = finished.stdout + &finished.stderr;
    assert_eq!(finished.status, status, "{output}");
    wanted.iter().for_each(|text| assert!(output.contains(text), "no `{text}` in:\n{output}"));
    output
}

fn specification(text: &str) -> Project {
    Project::new().with("a.pant", text)
}

#[test]
fn a_conclusion_keeps_names_and_is_never_a_bare_false() {
    let goals = "U.\na => [U].\nb => [U].\np u: U => Bool.\nx => Int.\n---\nx = 0.\ncheck\n\
        x >= 0 and x > 5.\na subset b.\nsome u: U | p u.\n~(some u: U | p u).\n\
        cond x > 0 => true, true => false.\n";
    let wanted = [
        "Fails as x > 5, but x = 0\n",
        " is in a and not in b\n",
        "Fails as some u: U | p u, but there is no such u\n",
        "but p u = true for u = U_",
        "Fails as cond x > 0 => true, true => false, but x = 0\n",
    ];
    expect(&specification(goals), "--check", 1, &wanted);
}

#[test]
fn a_recursion_that_does_not_end_is_named() {
    let tree = "module TREE.\ncontext C.\nNode.\n{C} parent n: Node => Node.\nroot => Node.\n\
        depth n: Node => Nat0.\n---\ndepth n = (cond n = root => 0, true => depth (parent n) + 1).\n\
        initially all n: Node | parent n = root.\n\
        where\nC ~> Loop @ k: Node, depth k >= 1.\n---\nparent' = parent[k |-> k].\n";
    for command in ["--check", "--simulate 5"] {
        let wanted = ["depth n needs a value, but its recursion never ends"];
        expect(&specification(tree), command, 1, &wanted);
    }
}

#[test]
fn a_simulated_range_fault_is_shrunk_to_a_real_run() {
    let project = specification(STOCK);
    let wanted = [
        "invalid at step 3: Action 'Down' takes 'n' out of Nat0",
        "Step 3: Down @ u = boss",
        "Fails as n in Nat0, but n = -1",
    ];
    for seed in 0..4 {
        let arguments = format!("--simulate 50 --steps 40 --seed {seed} --trace-out runs{seed}");
        expect(&project, &arguments, 1, &wanted);
        let last = project.files_in(&format!("runs{seed}")).pop().unwrap();
        expect(&project, &format!("--trace runs{seed}/{last}"), 1, &["invalid at step 3", "Nat0"]);
    }
    let run = || expect(&project, "--simulate 50 --steps 40", 1, &["Shrunk from"]);
    assert_eq!(run(), run());
}

#[test]
fn a_simulated_fault_gets_the_frame_condition() {
    let loose = STOCK.replace("---\ninitially", "{C} m => Int.\n---\nm < 5.\ninitially m = 0 and");
    let loose = loose.replace("u = boss", "n > 0");
    expect(&specification(&loose), "--simulate 5", 1, &["invalid at step 1", "    m' = m.\n"]);
}

#[test]
fn a_simulated_deadlock_fails_if_it_is_reachable_and_unwanted() {
    let stuck = STOCK.replace("Up @ u: User", "Up @ n < 0").replace("u = boss", "n > 0");
    let wanted = ["invalid at step 2: Deadlock", "Down: needs n > 0, but n = 0"];
    expect(&specification(&stuck), "--simulate 5", 1, &wanted);
    expect(&specification(&stuck), "--simulate 5 --no-deadlock", 0, &["Down fired 10 times"]);
    let anywhere = stuck.replace("initially n = 2", "n <= 2");
    expect(&specification(&anywhere), "--simulate 5", 0, &["WARN: A run ended in a state"]);
}

#[test]
fn an_unspecified_value_stays_the_same_along_a_run() {
    let log = |second: u8| {
        let step = |n| format!(r#"{{"action": "Divide", "changes": {{"n": {n}}}}}"#);
        [r#"{"state": {"n": 0, "z": 0}}"#.into(), step(3), step(second)].join("\n")
    };
    let free = QUOTIENT.replace("t >= 2 -> n = m.\n", "");
    let project = specification(&free).with("same.jsonl", log(3)).with("other.jsonl", log(4));
    expect(&project, "--trace same.jsonl", 0, &["valid for all 2 steps"]);
    expect(&project, "--trace other.jsonl", 1, &["invalid at step 2", "1 / z = 3"]);
    expect(&specification(QUOTIENT), "--simulate 5", 0, &["100 steps in all"]);
}

#[test]
fn nothing_is_proved_from_a_recursion_that_may_not_end() {
    let reason = "(reason: the recursion of 'f' may not end)";
    let project = specification(ENDLESS);
    expect(&project, "--eval f(1)=7", 3, &[reason]);
    expect(&project, "--eval f(1)~=7", 3, &[reason]);
    expect(&project, "--eval f(0)=1", 0, &["valid (step 1: compute)"]);

    let stepping =
        format!("n => Int.\n{ENDLESS}initially n = 0.\nwhere\n~> Set.\n---\nn' = f 1.\n");
    let log = "{\"state\": {\"n\": 0}}\n{\"action\": \"Set\", \"changes\": {\"n\": 7}}\n";
    let project = specification(&stepping).with("a.jsonl", log);
    expect(&project, "--trace a.jsonl", 3, &[reason]);
    expect(&project, "--simulate 1", 3, &[reason]);
}

//! `--help` and shell completions.

use std::process::Command;

fn output(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_tangentry"))
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_subcommand_has_examples() {
    let help = output(&["--help"]);
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| *name != "help").collect();
    assert!(names.contains(&"render"));
    for name in names {
        assert!(
            output(&[name, "--help"]).contains(&format!("  tangentry {name} ")),
            "{name}"
        );
    }
}

#[test]
fn bash_completes_flags_and_their_values() {
    let Some(bash) = tangentry_testing::program("bash") else {
        return;
    };
    let ask =
        "COMP_WORDS=(tangentry render --pass bit); COMP_CWORD=3; _tangentry tangentry bit --pass; echo ${COMPREPLY[@]}";
    let script = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&script, output(&["completions", "bash"]) + ask).unwrap();
    assert_eq!(
        Command::new(bash).arg(script.path()).output().unwrap().stdout,
        b"bitangent\n"
    );
}

#[test]
fn a_bad_value_is_shown_with_its_subcommands_usage() {
    let output = Command::new(env!("CARGO_BIN_EXE_tangentry"))
        .args(["map", "convert", "a.png", "-o", "b.png", "--size", "large"])
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("Usage: tangentry map convert "), "{message}");
    assert_eq!(output.status.code(), Some(2));
}

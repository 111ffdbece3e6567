//! Every example in the help and in the docs runs, and prints what the docs say.

use std::fs;

use crate::{fixtures, root, run, run_in};

/// A folder with the recordings both in it and under `fixtures/`.
fn playground() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("fixtures")).unwrap();
    for file in fs::read_dir(fixtures()).unwrap().map(Result::unwrap).filter(|file| file.path().is_file()) {
        for place in [".", "fixtures"] {
            fs::copy(file.path(), folder.path().join(place).join(file.file_name())).unwrap();
        }
    }
    folder
}

/// Runs `ntsa … | ntsa …`, and returns what the last prints.
fn pipeline(folder: &tempfile::TempDir, line: &str) -> String {
    line.split(" | ").fold(String::new(), |input, stage| {
        let run = run_in(folder.path(), stage.strip_prefix("ntsa ").unwrap(), &input);
        assert_eq!(run.status, 0, "{line}: {}", run.stderr);
        run.stdout
    })
}

#[test]
fn each_command_has_examples_that_run() {
    let (help, folder) = (run("-h").text(), playground());
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(names.len() > 10);
    for name in names.into_iter().filter(|name| !["", "help"].contains(name)) {
        let help = run(&format!("{name} --help")).text();
        let examples: Vec<&str> = help.lines().filter(|line| line.starts_with("  ntsa ")).collect();
        assert!(!examples.is_empty(), "{name}");
        examples.iter().for_each(|example| assert!(!pipeline(&folder, example.trim()).is_empty()));
    }
}

/// In a `console` block, the lines after a command must all appear in its output; `…` skips some.
#[test]
fn the_docs_show_real_output() {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|page| page.unwrap().path());
    let mut commands = 0;
    for page in
        pages.chain([root().join("README.md")]).filter(|page| page.extension().is_some_and(|end| end == "md"))
    {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), playground());
        for block in text.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            let mut printed = String::new();
            for line in block.lines().filter(|line| line.trim() != "…") {
                if let Some(command) = line.strip_prefix("$ ") {
                    printed =
                        pipeline(&folder, &command.replace("cargo run --release -p ntsa-cli --", "ntsa"));
                    commands += 1;
                } else {
                    assert!(printed.contains(line), "{}: `{line}` is not in\n{printed}", page.display());
                }
            }
        }
    }
    assert!(commands > 0);
}

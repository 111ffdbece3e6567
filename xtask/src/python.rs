//! Chores that need Python. They make their own virtual environment under `target/`, from `$PYTHON` or `python3`.

use std::{env::consts::EXE_SUFFIX, fs, path::PathBuf, process::Command};

use crate::shell::{Outcome, cargo, program, root, run, target};

const PACKAGE: &str = "crates/ntsa-py";

struct Environment(PathBuf);

impl Environment {
    /// With the tools and the package's dependencies.
    fn new(name: &str) -> Result<Self, String> {
        let folder = target().join(name);
        let made = Self(folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }));
        if !made.0.exists() {
            run(program(std::env::var_os("PYTHON").unwrap_or("python3".into()))
                .args(["-m", "venv"])
                .arg(folder))?;
        }
        run(made.install().args(["--requirement", &format!("{PACKAGE}/requirements-dev.txt")]))?;
        Ok(made)
    }

    fn module(&self, name: &str) -> Command {
        let mut command = program(&self.0);
        command.args(["-m", name]);
        command
    }

    fn install(&self) -> Command {
        let mut command = self.module("pip");
        command.args(["install", "--quiet", "--disable-pip-version-check"]);
        command
    }

    /// Builds the wheel and installs it, so that what runs is what users get.
    fn install_package(&self, profile: &str) -> Outcome {
        let wheels = target().join(format!("wheel-{profile}"));
        _ = fs::remove_dir_all(&wheels);
        let manifest = format!("{PACKAGE}/Cargo.toml");
        run(self
            .module("maturin")
            .args(["build", "--locked", "--profile", profile, "--manifest-path", &manifest, "--out"])
            .arg(&wheels))?;
        run(self
            .install()
            .args(["--force-reinstall", "--no-deps", "--no-index", "ntsa-rs", "--find-links"])
            .arg(wheels))
    }
}

pub fn test() -> Outcome {
    let python = Environment::new("venv")?;
    python.install_package("dev")?;
    // The tests compare Python's answers with those of the command and of plain Rust.
    // The same packages as `cargo test` takes, since fewer would have other features and be compiled again.
    run(cargo().args(["build", "--locked", "--bins", "--examples"]))?;
    let built = |name: &str| target().join("debug").join(format!("{name}{EXE_SUFFIX}"));
    run(python
        .module("pytest")
        .args(["--quiet", &format!("{PACKAGE}/tests")])
        .env("NTSA_COMMAND", built("ntsa"))
        .env("NTSA_ANY_JOB", built("examples/any_job")))?;
    run(python.module("mypy.stubtest").args([
        "ntsa_rs._core",
        "--mypy-config-file",
        &format!("{PACKAGE}/pyproject.toml"),
    ]))
}

pub fn lint() -> Outcome {
    let python = Environment::new("venv")?;
    run(python.module("ruff").args(["format", "--check", "."]))?;
    run(python.module("ruff").args(["check", "."]))?;
    run(python.module("mypy").args(["python", "../../benches/python"]).current_dir(root().join(PACKAGE)))
}

/// Runs a script of `benches/python` on release builds, which it finds in the folder that it is given.
pub fn bench(script: &str, arguments: &[&str]) -> Outcome {
    let python = Environment::new("venv-bench")?;
    python.install_package("release")?;
    run(cargo().args([
        "build",
        "--release",
        "--package",
        "ntsa-cli",
        "--package",
        "ntsa-benches",
        "--bin",
        "ntsa",
        "--bin",
        "calls",
    ]))?;
    run(program(&python.0).arg(format!("benches/python/{script}")).arg(target()).args(arguments))
}

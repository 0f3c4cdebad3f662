//! A git repository of the test's own, in which the command runs.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{Done, in_project, json};

pub struct Repository(pub PathBuf);

impl Repository {
    /// `name` tells it from the test's other repositories.
    pub fn empty(name: &str) -> Self {
        let root =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(std::thread::current().name().unwrap()).join(name);
        std::fs::remove_dir_all(&root).ok();
        std::fs::create_dir_all(&root).unwrap();
        let repository = Self(root);
        repository.git(&["init", "--quiet"]);
        repository
    }

    /// With a copy of a folder of `tests/fixtures/sources`.
    pub fn of(fixture: &str) -> Self {
        let repository = Self::empty(fixture);
        repository.copy(fixture, ".");
        repository
    }

    pub fn copy(&self, fixture: &str, to: &str) {
        std::fs::create_dir_all(self.0.join(to)).unwrap();
        let from = in_project(&format!("tests/fixtures/sources/{fixture}/."));
        assert!(Command::new("cp").arg("-R").arg(from).arg(self.0.join(to)).status().unwrap().success());
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        let done = Done::from(
            Command::new("git").current_dir(&self.0).args(identity).args(arguments).output().unwrap(),
        );
        assert_eq!(done.status, 0, "git {arguments:?}: {}", done.err);
        done.out
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.join(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) {
        std::fs::create_dir_all(self.0.join(path).parent().unwrap()).unwrap();
        std::fs::write(self.0.join(path), text).unwrap();
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{path} lacks {old}");
        self.write(path, &self.read(path).replacen(old, new, 1));
    }

    /// The arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Done {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scalewright"));
        command
            .current_dir(&self.0)
            .args(arguments.split(' '))
            .args(["--now", "2027-01-01"])
            .output()
            .unwrap()
            .into()
    }

    /// Changes the policy in a design file, as a program would, and exports the patch.
    pub fn patch(&self, policy: &str, edit: impl FnOnce(&mut Value)) -> Done {
        let opened = self.run(&format!("export {policy} --to design"));
        assert!(!opened.out.is_empty(), "{}", opened.err);
        let mut design = json(&opened.out);
        edit(design["policy"].as_object_mut().unwrap().values_mut().next().unwrap());
        self.write(".git/design.json", &design.to_string());
        self.run("export .git/design.json --to patch")
    }

    /// The same, where the edit may change other environments too.
    pub fn shared_patch(&self, policy: &str, edit: impl FnOnce(&mut Value)) -> Done {
        self.patch(policy, edit);
        self.run("export .git/design.json --to patch --shared")
    }

    pub fn apply(&self, patch: &Done) {
        assert!(!patch.out.is_empty(), "{}", patch.err);
        self.write(".git/edit.patch", &patch.out);
        self.git(&["apply", ".git/edit.patch"]);
    }
}

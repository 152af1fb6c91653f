//! The skill that this repository ships.

use crate::support::Project;

#[test]
fn it_passes_every_target() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/skills/writing-skills");
    let run = Project::new().run(&["lint", folder, "--target", "all", "--strict"]);
    assert_eq!((run.code, run.stdout.as_str()), (0, "Checked 1 skill: no findings.\n"));
}

//! Other people's skills: many of them, under a rate limit, or unreadable.

use super::{actions, add_remote, run, start, upload};
use crate::support::mock::{Failure, Mock, RateLimit, Reply};

fn make_unreadable(mock: &Mock, id: &str, status: u16) {
    let failure = Failure::Reply(Reply::error(status, "api_error", "Damaged").header("retry-after-ms", "1"));
    for route in ["versions", "versions/latest"] {
        (0..30).for_each(|_| mock.fail(&format!("GET /{id}/{route}"), failure.clone()));
    }
}

#[test]
fn a_hundred_skills_are_read_under_a_steady_rate_limit() {
    for says_when in [true, false] {
        let (project, mock) = start();
        for number in 0..100 {
            add_remote(&mock, &format!("other-{number}"), "Other");
        }
        mock.state().rate_limit = Some(RateLimit::new(50.0, 100.0, says_when));
        assert_eq!(actions(&project, &mock, &[], 0), ["report created skill_101 skver_101v1"]);
        assert!(mock.state().rate_limit.as_ref().unwrap().refusals > 0);
        assert_eq!(mock.state().api.skills.len(), 101);
    }
}

#[test]
fn a_limit_that_never_clears_ends_the_run() {
    let (project, mock) = start();
    project.skill("one", "", "A.\n").skill("two", "", "A.\n");
    let refusal = Failure::Reply(Reply::error(429, "rate_limit_error", "No").header("retry-after-ms", "1"));
    (0..100).for_each(|_| mock.fail("GET /skills", refusal.clone()));
    assert!(upload(&project, &mock, &[], 2).stderr.contains("rate or spend limit"));
    assert_eq!(mock.count("GET"), 7);
}

#[test]
fn an_unreadable_skill_is_named_and_stops_only_the_skill_that_it_could_be() {
    for (status, code) in [(400, 1), (403, 2), (500, 2)] {
        let (project, mock) = start();
        let id = add_remote(&mock, "damaged", "damaged");
        make_unreadable(&mock, &id, status);
        let result = upload(&project, &mock, &[], 0);
        assert!(result.stderr.contains("cannot read the deployed skill skill_01"), "{}", result.stderr);
        let listed = run(&project, &mock, &["remote", "list", "--format", "json"], 0).json();
        assert_eq!([&listed["skills"][0]["name"], &listed["unreadable"][0]["skill_id"]], ["report", "skill_01"]);

        project.skill("damaged", "", "A.\n").skill("summary", "", "A.\n");
        assert_eq!(
            actions(&project, &mock, &[], code),
            ["damaged failed - -", "report unchanged skill_02 skver_02v1", "summary created skill_03 skver_03v1"]
        );
    }
}

#[test]
fn a_label_that_is_no_name_could_hide_any_skill_that_was_not_found() {
    let (project, mock) = start();
    project.skill("summary", "", "A.\n");
    add_remote(&mock, "summary", "summary");
    let id = add_remote(&mock, "report", "Weekly figures");
    make_unreadable(&mock, &id, 400);
    assert_eq!(actions(&project, &mock, &[], 1), ["report failed - -", "summary updated skill_01 skver_01v2"]);
}

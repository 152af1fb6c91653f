//! Runs one job per skill, so that a bug of ours in one spoils none of the others.

use std::panic::{self, AssertUnwindSafe};

use rayon::prelude::*;

/// The result of `job` for each item, in order; a panic gives its message.
pub fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<Result<R, String>> {
    let guarded = |item: &T| guard(|| job(item));
    // One skill is not worth starting the threads for. Large skills come in clusters, so no thread takes many at once.
    if items.len() < 2 {
        items.iter().map(guarded).collect()
    } else {
        items.par_iter().with_max_len(4).map(guarded).collect()
    }
}

pub fn guard<R>(job: impl FnOnce() -> R) -> Result<R, String> {
    panic::catch_unwind(AssertUnwindSafe(job)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        format!("a bug in skillcheck, not in the skill; please report it ({})", message.unwrap_or("panic"))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_fails_its_own_item_alone() {
        let results = super::map(&[1, 0, 2], |divisor| 2 / divisor);
        assert_eq!((&results[0], &results[2]), (&Ok(2), &Ok(1)));
        assert!(results[1].as_ref().unwrap_err().contains("a bug in skillcheck"));
    }
}

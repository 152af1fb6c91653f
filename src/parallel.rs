//! Runs one job per skill, so that a panic in one job does not affect the others.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// The message and source location of each panic that [`guard`] has not reported yet. It is shared between threads
/// because rayon can catch a panic on another thread than the one that raised it.
static PANICS: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

/// Runs `job` on each item and returns the results in order. A panic becomes an error with the panic's message.
pub fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<Result<R, String>> {
    let results: Vec<Mutex<Option<Result<R, String>>>> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each(items.len(), &|index| {
        let result = guard(|| job(&items[index]));
        *results[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
    });
    results.into_iter().filter_map(|result| result.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
}

/// Not generic, so that rayon's code is compiled once.
fn for_each(count: usize, job: &(dyn Fn(usize) + Sync)) {
    // Starting threads costs more than one skill does. Large skills are often next to each other, so each thread takes
    // only a few at a time.
    if count < 2 { (0..count).for_each(job) } else { (0..count).into_par_iter().with_max_len(4).for_each(job) }
}

/// Runs other jobs on this thread while there are any, and `is_done` is false.
pub fn work_until(is_done: impl Fn() -> bool) {
    /// Each job that waits in turn stays on the stack.
    const MAX_WAITING: usize = 16;
    thread_local! { static WAITING: Cell<usize> = const { Cell::new(0) }; }
    let waiting = WAITING.replace(WAITING.get() + 1);
    while waiting < MAX_WAITING && !is_done() && rayon::yield_now() == Some(rayon::Yield::Executed) {}
    WAITING.set(waiting);
}

/// Runs `job`, and turns a panic into an error message.
pub fn guard<R>(job: impl FnOnce() -> R) -> Result<R, String> {
    panic::catch_unwind(AssertUnwindSafe(job)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let message = message.unwrap_or("panic");
        let location = take_location(message).map(|location| format!(", at {location}")).unwrap_or_default();
        format!("a bug in skillcheck, not in the skill; please report it ({message}{location})")
    })
}

/// A panic hook that prints nothing, and keeps the file and line for [`guard`].
pub fn record_panic(info: &PanicHookInfo) {
    if let Some(location) = info.location() {
        let message = info.payload_as_str().unwrap_or("panic").to_owned();
        let location = format!("{}:{}", location.file(), location.line());
        PANICS.lock().unwrap_or_else(PoisonError::into_inner).push((message, location));
    }
}

fn take_location(message: &str) -> Option<String> {
    let mut panics = PANICS.lock().unwrap_or_else(PoisonError::into_inner);
    let index = panics.iter().rposition(|(recorded, _)| recorded == message)?;
    Some(panics.remove(index).1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_fails_its_own_item_alone() {
        let results = super::map(&[1, 0, 2], |divisor| 2 / divisor);
        assert_eq!((&results[0], &results[2]), (&Ok(2), &Ok(1)));
        assert!(results[1].as_ref().unwrap_err().contains("a bug in skillcheck"));
    }

    #[test]
    fn a_panic_is_reported_with_its_file_and_line_from_any_thread() {
        // The default hook still runs, so that other tests can report their failures.
        let default_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            super::record_panic(info);
            default_hook(info);
        }));
        let line = line!() + 1;
        let result = super::guard(|| rayon::scope(|scope| scope.spawn(|_| panic!("on purpose"))));
        assert!(result.unwrap_err().ends_with(&format!("(on purpose, at {}:{line})", file!())));
    }
}

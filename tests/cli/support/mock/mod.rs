//! A stateful mock of both Skills APIs and of a model, on a loopback port. A test can make any request fail.

mod api;
mod http;
pub mod model;
mod openai;
mod rate_limit;

use std::io::{BufReader, Read};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

pub use api::{Api, KEY, unzip};
pub use http::{Reply, Request};
pub use rate_limit::RateLimit;

/// What happens to one request instead of its normal answer.
#[derive(Clone)]
pub enum Failure {
    Reply(Reply),
    /// The connection closes with no reply.
    Drop,
    /// No reply comes until the client hangs up.
    Stall,
}

struct Planned {
    /// The method, and the end of the path.
    route: (String, String),
    /// Whether the API acts on the request first.
    acts: bool,
    failure: Failure,
}

#[derive(Default)]
pub struct State {
    pub api: Api,
    pub requests: Vec<Request>,
    pub rate_limit: Option<RateLimit>,
    failures: Vec<Planned>,
}

pub struct Mock {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = mock.state.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                thread::spawn(move || serve(&stream, &state));
            }
        });
        mock
    }

    /// The variables that point a command, whose environment has been cleared, at this mock.
    pub fn env(&self) -> [(&str, &str); 2] {
        [("ANTHROPIC_BASE_URL", &self.url), ("ANTHROPIC_API_KEY", KEY)]
    }

    /// The same for OpenAI's Skills API.
    pub fn openai_env(&self) -> [(&str, String); 2] {
        [("OPENAI_BASE_URL", format!("{}/openai/v1", self.url)), ("OPENAI_API_KEY", KEY.into())]
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// The next request such as `POST /versions` fails with `failure`, and the API never sees it.
    pub fn fail(&self, route: &str, failure: Failure) {
        self.plan(route, false, failure);
    }

    /// The API acts on the next such request, and then its reply fails with `failure`.
    pub fn fail_after_acting(&self, route: &str, failure: Failure) {
        self.plan(route, true, failure);
    }

    fn plan(&self, route: &str, acts: bool, failure: Failure) {
        let (method, end) = route.split_once(' ').unwrap();
        self.state().failures.push(Planned { route: (method.into(), end.into()), acts, failure });
    }

    pub fn count(&self, method: &str) -> usize {
        self.state().requests.iter().filter(|request| request.method == method).count()
    }
}

fn serve(stream: &TcpStream, state: &Mutex<State>) {
    let mut reader = BufReader::new(stream);
    while let Some(request) = Request::read(&mut reader) {
        let answer = state.lock().unwrap().answer(request);
        match answer {
            Failure::Reply(reply) => reply.write(stream),
            Failure::Drop => return,
            Failure::Stall => {
                let _ = reader.read_to_end(&mut Vec::new());
                return;
            }
        }
    }
}

impl State {
    fn answer(&mut self, request: Request) -> Failure {
        self.requests.push(request.clone());
        if let Some(refusal) = self.rate_limit.as_mut().and_then(RateLimit::refusal) {
            return Failure::Reply(refusal);
        }
        let is_for = |(method, end): &(String, String)| request.method == *method && request.path().ends_with(end);
        let Some(index) = self.failures.iter().position(|planned| is_for(&planned.route)) else {
            return Failure::Reply(self.api.answer(&request));
        };
        let planned = self.failures.remove(index);
        if planned.acts {
            self.api.answer(&request);
        }
        planned.failure
    }
}

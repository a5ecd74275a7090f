//! A headless Chromium, driven over its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

/// Chromium reads commands from file descriptor 3 and answers on 4. No host name resolves.
const LAUNCH: &str = "exec chromium --headless --no-sandbox --disable-gpu --window-size=1000,1400 \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --remote-debugging-pipe \
    --user-data-dir=\"$0\" 3<&0 4>&1 </dev/null >/dev/null 2>&1";

pub(crate) struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    /// Uncaught errors, and complaints such as a breach of the page's policy.
    pub(crate) faults: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// Opens a page, unless there is no Chromium here.
    pub(crate) fn open(page: &Path) -> Option<Self> {
        if !cfg!(unix) || Command::new("chromium").arg("--version").output().is_err() {
            // Written past the test harness, which would hide it.
            std::io::stderr().write_all(b"skipped: this test needs `chromium`\n").unwrap();
            return None;
        }
        let profile = tempfile::tempdir().unwrap();
        let mut launch = Command::new("sh");
        launch
            .args(["-c", LAUNCH])
            .arg(profile.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut process = launch.spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, answers, session: None, faults: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        browser.wait_for("document.readyState == 'complete'");
        Some(browser)
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{request}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium ended during {method}");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            if message["method"] == "Runtime.exceptionThrown"
                || message["params"]["entry"]["level"] == "error"
            {
                self.faults.push(message);
            }
        }
    }

    /// The value of a JavaScript expression, in which `$(id)` is an element.
    pub(crate) fn evaluate(&mut self, expression: &str) -> Value {
        let expression = format!("($ => ({expression}))(id => document.getElementById(id))");
        let request =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, condition: &str) {
        let check = format!("new Promise(done => setTimeout(() => done({condition}), 20))");
        assert!((0..3000).any(|_| self.evaluate(&check) == true), "never {condition}");
    }

    /// Clicks the middle of the element that an expression gives.
    pub(crate) fn click(&mut self, element: &str) {
        self.evaluate(&format!("{element}.scrollIntoView({{ block: 'center' }})"));
        let area = self.evaluate(&format!("{element}.getBoundingClientRect().toJSON()"));
        let middle = |start: &str, size: &str| {
            area[start].as_f64().unwrap() + area[size].as_f64().unwrap() / 2.0
        };
        let (x, y) = (middle("x", "width"), middle("y", "height"));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Gives a control a value, as a user would.
    pub(crate) fn set(&mut self, id: &str, value: &str) {
        let events = "['input', 'change'].map(kind => new Event(kind))";
        let value = json!(value);
        self.evaluate(&format!(
            "$('{id}').value = {value}, {events}.forEach(it => $('{id}').dispatchEvent(it))"
        ));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium quits when its pipe closes, and takes its helper processes with it.
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}

use serde_json::json;

use super::Studio;
use crate::sandbox::Sandbox;

#[test]
fn only_static_files_are_served_without_the_token_and_none_to_other_sites() {
    let sandbox = Sandbox::new();
    let studio = Studio::start(&sandbox);
    let (host, token) = (&studio.host, &studio.token);
    let (own, list) = (format!("Host: {host}"), "POST /api/files/list");
    let known = format!("Authorization: Bearer {token}");
    assert_eq!(studio.send("GET /", &own, ""), (200, "the page".into()));
    for (line, headers, status) in [
        (list, format!("{own}\r\n{known}\r\nOrigin: http://{host}"), 200),
        (list, format!("Host: localhost:8000\r\n{known}"), 200),
        (&format!("{list}?token={token}"), own.clone(), 200),
        (list, own.clone(), 401),
        (list, format!("{own}\r\n{}", &known[..known.len() - 1]), 401),
        (list, format!("{own}\r\nAuthorization: Bearer {}", "0".repeat(32)), 401),
        ("GET /../project", own.clone(), 401),
        ("GET /api/files/list", format!("{own}\r\n{known}"), 404),
        (list, format!("{own}\r\n{known}\r\nOrigin: http://other.example"), 403),
        (list, format!("{own}\r\n{known}\r\nOrigin: null"), 403),
        (list, format!("Host: other.example\r\n{known}"), 403),
        ("GET /", "Host: other.example".into(), 403),
    ] {
        assert_eq!(studio.send(line, &headers, "{}").0, status, "{line}\n{headers}");
    }
}

#[cfg(unix)]
#[test]
fn no_path_or_link_leads_out_of_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("outside/secret.txt", "secret");
    sandbox.write("project/own.txt", "own");
    sandbox.write("project/.git/config", "");
    for (link, to) in [
        ("folder", "../outside"),
        ("file", "../outside/secret.txt"),
        ("nowhere", "../outside/new.txt"),
        ("inside", "own.txt"),
        ("hidden", ".git"),
    ] {
        std::os::unix::fs::symlink(to, sandbox.path("project").join(link)).unwrap();
    }
    let studio = Studio::start(&sandbox);
    let absolute = sandbox.path("outside/secret.txt");
    let paths = [
        "../outside/secret.txt",
        "folder/secret.txt",
        "folder/a/b",
        "file",
        "nowhere",
        "hidden/hook",
    ];
    for path in paths.into_iter().chain([absolute.to_str().unwrap(), ".git/hooks/pre-commit"]) {
        for (method, request) in [
            ("read", json!({ "path": path })),
            ("write", json!({ "path": path, "text": "" })),
            ("upload", json!({ "path": path, "offset": 0, "base64": "", "last": true })),
            ("rename", json!({ "path": "own.txt", "to": path })),
            ("discard", json!({ "path": path })),
        ] {
            let refusal = studio.try_call(&format!("files/{method}"), request).unwrap_err();
            assert_eq!(refusal.0, 403, "{method} {path}");
        }
    }
    assert_eq!(std::fs::read_dir(sandbox.path("outside")).unwrap().count(), 1);
    let listing = studio.call("files/list", json!({}));
    let listed = listing["entries"].as_array().unwrap().iter().map(|it| &it["path"]);
    assert_eq!(listed.collect::<Vec<_>>(), ["inside", "own.txt"]);
    assert_eq!(studio.call("files/read", json!({ "path": "inside" }))["text"], "own");
}

#[test]
fn a_save_names_the_version_that_it_replaces() {
    let sandbox = Sandbox::new();
    let studio = Studio::start(&sandbox);
    let save = |text: &str, version: &serde_json::Value| {
        studio.try_call("files/write", json!({ "path": "a/b", "text": text, "version": version }))
    };
    let first = save("one", &json!(null)).unwrap();
    let second = save("two", &first).unwrap();
    sandbox.write("project/a/b", "theirs");
    for version in [json!(null), first, second] {
        assert_eq!(save("three", &version).unwrap_err().0, 409);
    }
    assert_eq!(sandbox.read("project/a/b"), "theirs");
}

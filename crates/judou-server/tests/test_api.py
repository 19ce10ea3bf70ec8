"""The HTTP API."""

import base64
import http.client
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

JSON = {"Content-Type": "application/json"}


def connect(url):
    return http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)


def call(url, path, body=None, **headers):
    connection = connect(url)
    data = body if body is None or isinstance(body, bytes) else json.dumps(body)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, data, {**JSON, **headers})
    response = connection.getresponse()
    return response.status, json.loads(response.read())


def file(text, encoding="utf-8"):
    return {"base64": base64.b64encode(text.encode(encoding)).decode()}


def test_each_job_takes_one_text_or_many(url):
    token = {"text": "云杉科技园", "start": 2, "end": 7}
    assert (
        call(url, "/v1/segment", {"text": "𠮷 云杉科技园", "words": ["云杉科技园"]})[1]["tokens"][1]
        == token
    )
    assert token not in call(url, "/v1/segment", {"text": "𠮷 云杉科技园"})[1]["tokens"]
    spaced = call(url, "/v1/space", {"text": ["비가온다", ""]})[1]
    assert [result["text"] for result in spaced] == ["비가 온다", ""]
    assert spaced[0]["changes"][0]["start"] == 2
    marked = call(url, "/v1/punctuate", {"text": "學而不思則罔思而不學則殆", "breaks_only": True})[
        1
    ]
    assert marked["text"] == "學而不思則罔。思而不學則殆。"


def test_tokens_are_escaped_and_have_the_described_keys(url):
    assert call(url, "/v1/segment", {"text": []})[1] == []
    texts = [" ", '他说"\\\x01,']
    blank, signs = call(url, "/v1/segment", {"text": texts, "confidence": True})[1]
    assert blank == {"tokens": []}
    assert "".join(token["text"] for token in signs["tokens"]) == texts[1]
    described = call(url, "/openapi.json")[1]["components"]["schemas"]["Token"]
    assert signs["tokens"][0].keys() == described["properties"].keys()


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("segment", b'{"text": ', 400, "malformed JSON"),
        ("segment", b'{"text": "\\ud800"}', 400, "malformed JSON"),
        ("segment", {"text": 1}, 422, "text: expected a string"),
        ("segment", {"text": "", "reset": True}, 422, "unknown field `reset`"),
        ("segment", {"text": "", "words": [""]}, 422, "user word"),
        ("segment", {"text": "", "model": "ko"}, 422, "a model for `space`"),
        (
            "segment",
            {"text": "", "model": str(Path("models/zh/model.safetensors").resolve())},
            422,
            "none of this name",
        ),
        ("punctuate", {"text": "", "threshold": 2}, 422, "threshold"),
        ("open", {"file": file("中文", "gbk")}, 422, "not valid UTF-8"),
        ("open", {"file": file("<TEI><text></TEI>")}, 422, "malformed TEI"),
        (
            "review",
            {"text": "中文", "job": "segment", "corrections": {"1": "<b>"}},
            422,
            "never puts",
        ),
        ("learning/unknown", None, 404, "no such run"),
        ("segment", None, 405, "wrong method"),
    ],
)
def test_a_refusal_names_its_cause(url, path, body, status, cause):
    found, answer = call(url, f"/v1/{path}", body)
    assert found == status and cause in answer["error"]


def test_a_large_body_is_refused_whether_or_not_it_is_sent(url):
    status, answer = call(url, "/v1/segment", b"", Content_Length=str(17 << 20))
    assert status == 413 and "16 MiB" in answer["error"]
    assert call(url, "/v1/segment", b" " * (40 << 20)) == (status, answer)


def test_other_sites_are_refused(url, serve):
    body = {"text": "长江"}
    assert call(url, "/v1/segment", body, Origin=url)[0] == 200
    assert call(url, "/v1/segment", body, Origin="http://site.test")[0] == 403
    assert call(url, "/v1/segment", body, Origin="null")[0] == 403
    assert call(url, "/v1/segment", body, Content_Type="text/plain")[0] == 415
    assert call(url, "/v1/models", Sec_Fetch_Site="cross-site")[0] == 403
    assert call(url, "/v1/models", Host="site.test")[0] == 403
    assert call(serve("--allow-host", "site.test").url, "/v1/models", Host="site.test:80")[0] == 200


def test_learning_is_off_beyond_loopback(serve):
    body = {"file": file("长江"), "job": "segment", "corrections": {}}
    assert call(serve("--host", "0.0.0.0").url, "/v1/learning", body)[0] == 403
    assert call(serve("--host", "0.0.0.0", "--allow-learning").url, "/v1/learning", body)[0] == 202


def test_a_stop_finishes_the_requests_in_hand_and_logs_no_text(serve):
    server = serve()
    call(server.url, "/secret?text=secret")
    connection, body = connect(server.url), json.dumps({"text": "secret " + "子曰學而" * 5000})
    connection.request("POST", "/v1/punctuate", body, JSON)
    assert call(server.url, "/health") == (200, {"status": "ok"})
    server.send_signal(signal.SIGTERM)
    assert connection.getresponse().status == 200
    log = server.stderr.read()
    assert server.wait() == 0 and "POST /v1/punctuate 200" in log and "secret" not in log


def test_schemathesis_finds_no_fault(url, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    options = ["--checks", checks, "--max-examples", "30", "--seed", "1"]
    line = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json", *options]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout

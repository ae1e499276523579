import subprocess
import sys

SETTINGS = """
[parameters]
"path.model" = "pesticide"
"""
HOOKS = """
import schemathesis


@schemathesis.hook
def before_load_schema(context, schema):
    # Most requests should get past the choice of model.
    for name in ("Texts", "Files"):
        shape = schema["components"]["schemas"][name]
        shape["properties"]["model"] = {"enum": ["pesticide", "fungus"]}
        shape["required"].append("model")
"""


def test_generated_requests_get_no_5xx_and_answers_fit_the_schema(url, tmp_path):
    (tmp_path / "hooks.py").write_text(HOOKS)
    (tmp_path / "schemathesis.toml").write_text(f'hooks = "hooks"\n{SETTINGS}')
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json"),
        *("--seed", "1", "--max-examples", "15", "--phases", "fuzzing"),
        *("--checks", "not_a_server_error,response_schema_conformance,status_code_conformance"),
        *("--suppress-health-check", "all", "--generation-database", "none"),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 14" in done.stdout

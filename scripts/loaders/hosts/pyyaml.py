"""PyYAML, the parser in Anthropic's quick_validate.py."""

from sandbox import Sandbox, Skills

ROOT = "skills"


def load(sandbox: Sandbox) -> Skills:
    return list(sandbox.run_python("py", "pyyaml_driver.py", ROOT))

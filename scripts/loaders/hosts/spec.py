"""skills-ref, the validator of the specification."""

from sandbox import Sandbox, Skills

ROOT = "skills"


def load(sandbox: Sandbox) -> Skills:
    return list(sandbox.run_python("py", "spec_driver.py", ROOT))

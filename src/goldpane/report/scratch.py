"""Whether this process is a test, whose notes must stay out of the folder that people read.

The only sign is where its user folder lies. Being headless, in CI or under pytest is none: a
person's notes must never vanish into scratch on a guess.
"""

import os
from pathlib import Path

import platformdirs

from goldpane.files import absolute
from goldpane.project import Project
from goldpane.suite.run import lies_inside

USER_FOLDER_VARIABLE = "GOLDPANE_USER_DIR"


def user_folder() -> Path:
    return absolute(os.environ.get(USER_FOLDER_VARIABLE) or platformdirs.user_data_path("goldpane"))


def home_of_tests(project: Project) -> Path:
    return project.results / "test-home"


def is_test_run(project: Project) -> bool:
    return lies_inside(user_folder(), home_of_tests(project))

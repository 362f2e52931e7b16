"""What every run leaves in `.goldpane/` for people and for CI."""

from goldpane.files import write_atomic
from goldpane.project import Project
from goldpane.report.junit import junit_xml
from goldpane.report.page import write_report
from goldpane.report.summary import markdown_summary
from goldpane.suite.run import StoredRun, locked


def publish(project: Project) -> None:
    """All three files tell of one run, even if another ends meanwhile."""
    with locked(project):
        record = StoredRun.last(project).record
        write_atomic(project.results / "junit.xml", junit_xml(record))
        write_atomic(project.results / "summary.md", markdown_summary(record).encode())
        write_report(project)

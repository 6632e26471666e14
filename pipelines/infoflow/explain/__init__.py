"""Why a pair got its scores, as plain data for the command line and the web page."""

from infoflow.explain.explanation import Explanation
from infoflow.explain.gather import explain

__all__ = ["Explanation", "explain"]

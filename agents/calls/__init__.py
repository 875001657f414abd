"""Ways to answer a call, which any agent can be given."""

from sunwise.agents.calls.attitudes import Attitude
from sunwise.agents.calls.policies import with_calls

__all__ = ["Attitude", "with_calls"]

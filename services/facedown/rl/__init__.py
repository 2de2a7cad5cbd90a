"""Any game as a PettingZoo environment, and a policy for it as a bot. Needs the extra `facedown[rl]`."""

from facedown.rl.environment import Environment, env
from facedown.rl.observations import Observation
from facedown.rl.policies import Policy, PolicyBot

__all__ = ["Environment", "Observation", "Policy", "PolicyBot", "env"]

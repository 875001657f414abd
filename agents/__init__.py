from sunwise.agents.compiled import CompiledAgent
from sunwise.agents.strategies import strategy


def load_agent(name, env, seed=None):
    return CompiledAgent(strategy(name, getattr(env, "game", env)), seed)

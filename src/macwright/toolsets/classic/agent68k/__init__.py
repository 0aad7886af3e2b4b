"""Our own agent, ready built from classic-agent/, and the forms that a Mac can take it in."""

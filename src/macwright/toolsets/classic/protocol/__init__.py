"""The AgentBridge wire format: values to bytes, and bytes to values, with no I/O."""

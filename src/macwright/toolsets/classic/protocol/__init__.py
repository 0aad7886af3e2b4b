"""The AgentBridge wire format. Pure: values to bytes, and bytes to values."""

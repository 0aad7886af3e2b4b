"""desktop_steps: several desktop calls in one."""

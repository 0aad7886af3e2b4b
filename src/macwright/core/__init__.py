"""What every toolset shares: the tool declaration, the call path, policy, settings and the journal."""

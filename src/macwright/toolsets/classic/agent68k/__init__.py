"""macwright Agent, our own Classic agent: the application built from classic-agent/, and its installer."""

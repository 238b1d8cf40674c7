"""Faster ways to the values that plain equations give. Nothing here knows a model."""

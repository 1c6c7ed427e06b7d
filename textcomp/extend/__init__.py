"""The plugin framework: what can be registered, the hooks and the registry."""

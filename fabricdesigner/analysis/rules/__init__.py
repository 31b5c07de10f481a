"""Rules: each looks at what the solvers found, and yields findings."""

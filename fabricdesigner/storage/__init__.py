"""Files: designs, blueprints and templates."""

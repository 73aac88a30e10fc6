"""The user's dictionaries: keeping them, bringing them in and out, and learning from documents."""

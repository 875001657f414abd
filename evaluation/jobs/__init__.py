"""What long jobs share: workers to run on, and folders that survive an interruption."""

"""The words, tables and pages that all reports share."""

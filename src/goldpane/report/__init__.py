"""The page that shows a run, its review server, notes, and summaries for CI."""

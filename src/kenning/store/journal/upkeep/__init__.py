"""Work on a whole journal: dumping, loading, verifying and erasing. None of it knows a record's kind but `file`."""

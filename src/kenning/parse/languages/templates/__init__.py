"""The languages of templates that have no grammar. Their expressions are read only for the names in them."""

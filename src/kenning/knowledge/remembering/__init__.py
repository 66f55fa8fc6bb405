"""What is learnt outside the repository: documents, captures and working memory. It lives in the journal."""

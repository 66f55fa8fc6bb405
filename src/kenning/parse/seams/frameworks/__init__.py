"""What Kenning knows of frameworks, as rows of data. `rows.py` says what each sort of row means."""

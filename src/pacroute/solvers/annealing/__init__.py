"""What the two searches share: budgets, compiling, records, and running lanes side by side."""

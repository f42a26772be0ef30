"""Who may get in, and what they may do: roles, accounts, sign-ins, tokens, displays and rate limits."""

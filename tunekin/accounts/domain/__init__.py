"""What can be done with accounts, each operation once."""

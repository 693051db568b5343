"""Rounds, ratings and the tables made from them."""

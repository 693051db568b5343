"""One set of tests for Chromium, Firefox and WebKit, on a screen and a speaker of their own."""

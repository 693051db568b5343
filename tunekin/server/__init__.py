"""The web server and the job workers, as processes that look after each other."""

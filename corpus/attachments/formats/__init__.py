"""Reading sound files, images and PDF, and making the copies that every browser can play or show.

The libraries are imported where they are used, so that a site without such files never loads them.
"""

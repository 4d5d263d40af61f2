"""A conversation about some data: its turns, their pictures, and the record of both."""

"""The problem sets, and the nbgrader course that holds them. Nothing here runs in a student's notebook."""

"""`overview`: what a project or one of its folders is, for someone who is new to it."""

"""The `chipyard` and `firesim` targets, which drive the user's own checkout of Chipyard."""

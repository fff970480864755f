"""What every layer uses: errors, paths, files, processes and progress."""

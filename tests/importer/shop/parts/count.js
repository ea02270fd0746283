output.added = 0

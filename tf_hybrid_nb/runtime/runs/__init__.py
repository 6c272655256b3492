"""Running a whole program in a process of its own, with its long loops cut and its writes diverted."""

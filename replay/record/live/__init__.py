"""Record a finger: follow getevent, keep reading screens, and pair each gesture with the screen that it was made on."""

"""What pixels alone can say: ink, text, likeness, and where a recorded spot is on another screen."""

"""What every engine shares: counting the music, dividing it into phrases, choosing a style, and holding still."""

"""Learn from corrections and enrolment: words, and the speaker's voice."""

"""For teachers: the website, the slides and the homework. No lesson imports this."""

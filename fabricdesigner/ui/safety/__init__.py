"""Never losing work: recovery copies, a watch on the file, and unexpected exceptions."""

"""Reading users' files, writing atomically, schemas and format versions."""

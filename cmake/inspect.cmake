# tutti check and tutti ls.

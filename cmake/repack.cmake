# tutti repack.

/* A dataset's compression by the codecs' own libraries, with no HDF5 in the timed part. */
#pragma once

/* Times the encoding and decoding of the chunks of the file's main dataset, dealt out among the
 * ranks. Does nothing unless there is such a dataset and it is compressed. */
void time_bare_codec(const char *path);

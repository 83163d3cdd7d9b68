/* The stock program for tests that leave, beside each NAME.h5, its outline in NAME.expected. */
#pragma once

#include <glob.h>

#include "outline.h"
#include "stock_check.h"

static bool file_matches(const char *expected_path)
{
    static char path[OUTLINE_PATH];
    char *expected = NULL;
    size_t capacity = 0;
    FILE *in = fopen(expected_path, "r");
    DEMAND(in && getdelim(&expected, &capacity, '\0', in) > 0 && fclose(in) == 0, "cannot read %s",
           expected_path);
    int stem = (int)(strlen(expected_path) - strlen(".expected"));
    READ(snprintf(path, sizeof path, "%.*s.h5", stem, expected_path));

    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    DEMAND(file >= 0, "cannot open %s", path);
    outline_subject = path;
    char *found = outline_of(file, true);
    READ(H5Fclose(file));
    bool alike = outline_matches(found, expected);
    if (!alike)
        SAY(stderr, "Stock reads in %s\n  %s\nand not\n  %s\n", path, found, expected);
    free(found);
    free(expected);
    return alike;
}

int main(void)
{
    glob_t paths;
    DEMAND(glob("*.expected", 0, NULL, &paths) == 0, "the test left no files");
    size_t wrong = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++)
        wrong += !file_matches(paths.gl_pathv[i]);
    printf("Stock read %zu files, of which %zu were wrong\n", paths.gl_pathc, wrong);
    globfree(&paths);
    return wrong > 0;
}

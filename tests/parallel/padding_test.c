/* Ranks agree about an attribute whose bytes differ only where they mean nothing. */
#include <stdlib.h>
#include <string.h>

#include "job.h"

enum { TEXT_SIZE = 33 };

struct record {
    char tag;
    long double weight;
    char names[2][TEXT_SIZE];
    short level;
};

static hid_t record_type(hid_t text)
{
    hid_t type = MUST(H5Tcreate(H5T_COMPOUND, sizeof(struct record)));
    hid_t names = MUST(H5Tarray_create2(text, 1, (hsize_t[]){2}));
    MUST(H5Tinsert(type, "tag", offsetof(struct record, tag), H5T_NATIVE_CHAR));
    MUST(H5Tinsert(type, "weight", offsetof(struct record, weight), H5T_NATIVE_LDOUBLE));
    MUST(H5Tinsert(type, "names", offsetof(struct record, names), names));
    MUST(H5Tinsert(type, "level", offsetof(struct record, level), H5T_NATIVE_SHORT));
    MUST(H5Tclose(names));
    return type;
}

static void fill_untidily(struct record *record, int rank)
{
    memset(record, 'A' + rank, sizeof *record);
    record->tag = 't';
    memcpy(&record->weight, &(long double){2.5L}, H5Tget_precision(H5T_NATIVE_LDOUBLE) / 8);
    memcpy(record->names[0], "Zone_t", sizeof "Zone_t");
    record->names[1][0] = '\0';
    record->level = 7;
}

static void put(hid_t file, const char *name, hid_t type, const void *value)
{
    hid_t scalar = MUST(H5Screate(H5S_SCALAR));
    hid_t attribute = MUST(H5Acreate2(file, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Awrite(attribute, type, value));
    MUST(H5Aclose(attribute) | H5Sclose(scalar));
}

/* What is stored is one rank's bytes, all of them. */
static void expect_text_of(int rank, hid_t file, const char *name, hid_t text)
{
    struct record written;
    char seen[TEXT_SIZE];
    fill_untidily(&written, rank);
    hid_t attribute = MUST(H5Aopen(file, name, H5P_DEFAULT));
    MUST(H5Aread(attribute, text, seen));
    EXPECT(memcmp(seen, written.names[0], TEXT_SIZE) == 0, "%s is not as written", name);
    MUST(H5Aclose(attribute));
}

int main(int count, char **arguments)
{
    MUST(setenv("TUTTI_STRICT", "1", 1));
    job_start(&count, &arguments);
    hid_t access = job_file_access(MPI_COMM_WORLD), text = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tset_size(text, TEXT_SIZE));
    hid_t type = record_type(text);
    hid_t file = MUST(H5Fcreate("padding.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    struct record record;
    fill_untidily(&record, job_rank);

    put(file, "text", text, record.names[0]);
    put(file, "record", type, &record);
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    expect_text_of(0, file, "text", text);

    put(file, "merged record", type, &record);
    if (job_rank > 0)
        put(file, "merged text", text, record.names[0]);
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    expect_text_of(1, file, "merged text", text);

    record.names[0][5] = (char)('a' + job_rank);
    put(file, "other record", type, &record);
    EXPECT(H5Fflush(file, H5F_SCOPE_LOCAL) < 0, "different strings passed as the same");
    MUST(H5Tset_strpad(text, H5T_STR_NULLPAD));
    put(file, "padded", text, record.names[1]);
    EXPECT(H5Fflush(file, H5F_SCOPE_LOCAL) < 0, "a padded string was cut at its first zero");

    MUST(H5Fclose(file) | H5Tclose(type) | H5Tclose(text) | H5Pclose(access));
    MUST_MPI(MPI_Finalize());
    return 0;
}

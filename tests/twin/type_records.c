/* H5Tconvert on strings, enumerations, arrays, compounds and variable-length values. */
#include "datatypes.h"

enum { RANDOM_RECORDS = 150, RECORD_COUNT = 700, FIELDS_MAX = 6 };

static void convert_strings(void)
{
    static const char texts[] = "abcdeab\0d ab   a\0        ";
    for (int pads = 0; pads < H5T_NSTR * H5T_NSTR; pads++) {
        for (size_t size = 1; size <= 7; size += 2) {
            char buffer[64];
            memcpy(buffer, texts, sizeof texts);
            MUST(H5Tconvert(string_of(5, (H5T_str_t)(pads / H5T_NSTR)),
                            string_of(size, (H5T_str_t)(pads % H5T_NSTR)), 5, buffer, NULL,
                            H5P_DEFAULT));
            printf("strings %d to size %zu: ", pads, size);
            print_bytes(buffer, 5 * size);
        }
    }
}

static void convert_enums(void)
{
    hid_t from = enum_of(H5T_STD_I16LE, "cab", -5, 7);
    const struct named_type targets[] = {
        NAMED(enum_of(H5T_STD_I32BE, "abcd", 100, 1000)), NAMED(enum_of(H5T_STD_U8LE, "bca", 1, 1)),
        NAMED(H5T_NATIVE_UCHAR), NAMED(H5T_STD_I64LE), NAMED(H5T_NATIVE_DOUBLE)};
    for (size_t i = 0; i < LENGTH(targets); i++) {
        int16_t values[16] = {9, -5, 3, 2};
        MUST(H5Tconvert(from, targets[i].id, 4, values, NULL, H5P_DEFAULT));
        printf("enumeration to %s: ", targets[i].name);
        print_bytes(values, 4 * H5Tget_size(targets[i].id));
    }
}

/* A member's name decides its kind, so that any two records convert; the rest is random. */
static hid_t random_record(unsigned depth);

static hid_t random_member(char name, unsigned depth)
{
    const hid_t integers[] = {H5T_STD_I8LE, H5T_STD_I16BE, H5T_STD_I32LE, H5T_STD_I64LE,
                              H5T_STD_I64BE};
    hid_t integer = integers[next_random() % LENGTH(integers)];
    switch (name) {
    case 'a':
        return string_of(1 + next_random() % 40, (H5T_str_t)(next_random() % H5T_NSTR));
    case 'b':
        return array_of(integer, 3, 7);
    case 'c':
        return depth < 2 ? random_record(depth + 1) : integer;
    case 'd':
        /* Stock 1.10 loses the background inside arrays, so these records always match. */
        return array_of(COMPOUND(20, {"x", next_random() % 4, integer}, {"y", 12, H5T_STD_I64LE}),
                        1, 2);
    case 'e':
    case 'f':
        return next_random() % 2 ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
    default:
        return integer;
    }
}

static hid_t random_record(unsigned depth)
{
    char names[] = "abcdefgh";
    for (size_t i = sizeof names - 2; i > 0; i--) {
        size_t j = next_random() % (i + 1);
        char name = names[i];
        names[i] = names[j];
        names[j] = name;
    }
    hid_t record = MUST(H5Tcreate(H5T_COMPOUND, 1 << 20));
    size_t end = 0;
    for (size_t i = 2 + next_random() % FIELDS_MAX; i-- > 0;) {
        hid_t member = random_member(names[i], depth);
        end += next_random() % 4 == 0 ? next_random() % 5 : 0;
        MUST(H5Tinsert(record, (char[]){names[i], 0}, end, member));
        end += H5Tget_size(member);
    }
    MUST(H5Tset_size(record, end + next_random() % 3));
    return record;
}

/* Stock leaves padding undefined, so only the members count. */
static unsigned long long fingerprint_members(uint64_t sum, hid_t type, const uint8_t *bytes,
                                              size_t stride)
{
    H5T_class_t class = H5Tget_class(type);
    size_t size = H5Tget_size(type);
    if (class == H5T_ARRAY) {
        hid_t base = MUST(H5Tget_super(type));
        for (size_t offset = 0; offset < size; offset += H5Tget_size(base))
            sum = fingerprint_members(sum, base, bytes + offset, stride);
        MUST(H5Tclose(base));
    } else if (class == H5T_COMPOUND) {
        for (unsigned i = 0; (int)i < H5Tget_nmembers(type); i++) {
            hid_t member = MUST(H5Tget_member_type(type, i));
            sum = fingerprint_members(sum, member, bytes + H5Tget_member_offset(type, i), stride);
            MUST(H5Tclose(member));
        }
    } else {
        for (size_t i = 0; i < RECORD_COUNT; i++)
            sum = fingerprint(sum, bytes + i * stride, size);
    }
    return sum;
}

static void convert_random_records(void)
{
    hid_t from = random_record(0);
    hid_t to = random_record(0);
    size_t size = RECORD_COUNT * (H5Tget_size(from) + H5Tget_size(to));
    uint8_t *buffer = malloc(2 * size);
    MUST(buffer ? 0 : -1);
    fill_random(buffer, 2 * size);
    MUST(H5Tconvert(from, to, RECORD_COUNT, buffer, buffer + size, H5P_DEFAULT));
    printf("records of %zu to %zu bytes: %016llx\n", H5Tget_size(from), H5Tget_size(to),
           fingerprint_members(0, to, buffer, H5Tget_size(to)));
    free(buffer);
}

static void convert_sequences(void)
{
    int numbers[] = {1, -70000, 3};
    hvl_t values[] = {{3, numbers}, {0, NULL}, {1, numbers + 2}};
    hvl_t background[LENGTH(values)] = {0};
    MUST(H5Tconvert(H5Tvlen_create(H5T_NATIVE_INT), H5Tvlen_create(H5T_STD_I16BE), LENGTH(values),
                    values, background, H5P_DEFAULT));
    for (size_t i = 0; i < LENGTH(values); i++) {
        printf("sequence of %zu, null %d: ", values[i].len, !values[i].p);
        print_bytes(values[i].p, 2 * values[i].len);
        free(values[i].p);
    }

    char *texts[] = {"one", "", NULL};
    char *no_texts[LENGTH(texts)] = {0};
    hid_t text = string_of(H5T_VARIABLE, H5T_STR_NULLTERM);
    MUST(H5Tconvert(text, text, LENGTH(texts), texts, no_texts, H5P_DEFAULT));
    for (size_t i = 0; i < LENGTH(texts); i++) {
        printf("copied text \"%s\"\n", texts[i] ? texts[i] : "(null)");
        free(texts[i]);
    }
}

static void report_possible_pairs(void)
{
    hid_t utf8 = string_of(6, H5T_STR_NULLTERM);
    MUST(H5Tset_cset(utf8, H5T_CSET_UTF8));
    const struct named_type types[] = {NAMED(H5T_STD_I32LE),
                                       NAMED(H5T_IEEE_F64BE),
                                       NAMED(H5T_STD_B8LE),
                                       NAMED(H5T_UNIX_D32LE),
                                       NAMED(H5T_UNIX_D32BE),
                                       NAMED(string_of(4, H5T_STR_NULLPAD)),
                                       NAMED(utf8),
                                       NAMED(string_of(H5T_VARIABLE, H5T_STR_NULLTERM)),
                                       NAMED(H5Tcreate(H5T_OPAQUE, 4)),
                                       NAMED(H5Tcreate(H5T_OPAQUE, 8)),
                                       NAMED(enum_of(H5T_STD_I8LE, "ab", 0, 1)),
                                       NAMED(H5Tvlen_create(H5T_STD_U8LE)),
                                       NAMED(array_of(H5T_STD_I8LE, 2, 3)),
                                       NAMED(array_of(H5T_STD_I8LE, 3, 2)),
                                       NAMED(array_of(H5T_IEEE_F32LE, 2, 3)),
                                       {"number record", COMPOUND(4, {"a", 0, H5T_STD_I32LE})},
                                       {"text record", COMPOUND(6, {"a", 0, utf8})},
                                       {"other record", COMPOUND(6, {"b", 0, utf8})}};
    for (size_t i = 0; i < LENGTH(types); i++) {
        for (size_t j = 0; j < LENGTH(types); j++) {
            uint64_t buffer[2][8] = {0};
            putchar(H5Tconvert(types[i].id, types[j].id, 1, buffer[0], buffer[1], H5P_DEFAULT) < 0
                        ? '.'
                        : 'x');
        }
        printf(" %s\n", types[i].name);
    }
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    convert_strings();
    convert_enums();
    for (int i = 0; i < RANDOM_RECORDS; i++)
        convert_random_records();
    convert_sequences();
    report_possible_pairs();
    return 0;
}

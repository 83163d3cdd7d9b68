/* Plants each kind of damage in stock's specimens. tutti check must name the object and the cause.
 * Offsets into structures are those of the format specification, with 8-byte addresses. */
#include <inttypes.h>
#include <stdio.h>

#include "base/checked.h"
#include "patient.h"

#define VICTIM  "damaged: /victim: "
#define ADDRESS "address %" PRIu64

static void flip(uint64_t address)
{
    put(address, get(address, 1) ^ 0x10, 1);
}

static void finds_a_flip_in_each_structure(void **state)
{
    (void)state;
    static const struct {
        const char *specimen, *signature;
        size_t offset;
        const char *blamed;
    } cases[] = {
        {"symbols.h5", "TREE", 1, VICTIM},
        {"symbols.h5", "SNOD", 1, VICTIM},
        {"symbols.h5", "HEAP", 1, VICTIM},
        {"old_chunks.h5", "TREE", 5, VICTIM},
        {"links.h5", "FRHP", 20, VICTIM},
        {"links.h5", "FHIB", 20, VICTIM},
        {"links.h5", "FHDB", 400, VICTIM},
        {"links.h5", "BTHD", 20, VICTIM},
        {"links.h5", "BTIN", 10, VICTIM},
        {"links.h5", "BTLF", 10, VICTIM},
        {"links.h5", "FSHD", 10, VICTIM},
        {"links.h5", "FSSE", 10, VICTIM},
        {"plain.h5", "OCHK", 10, "damaged: /: "},
        {"attributes.h5", "FHDB", 30, VICTIM},
        {"attributes.h5", "BTLF", 10, VICTIM},
        {"fixed.h5", "FAHD", 10, VICTIM},
        {"fixed.h5", "FADB", 30, VICTIM},
        {"extensible.h5", "EAHD", 20, VICTIM},
        {"extensible.h5", "EAIB", 20, VICTIM},
        {"extensible.h5", "EASB", 20, VICTIM},
        {"extensible.h5", "EADB", 20, VICTIM},
        {"summed.h5", "BTIN", 10, VICTIM},
        {"summed.h5", "BTLF", 10, VICTIM},
        {"summed.h5", "OHDR", 30, VICTIM},
        {"strings.h5", "GCOL", 1, VICTIM},
        {"nested.h5", "GCOL", 1, VICTIM},
        {"virtual.h5", "GCOL", 45, VICTIM},
        {"external.h5", "HEAP", 1, VICTIM},
        {"shared.h5", "SMTB", 10, "damaged: "},
        {"shared.h5", "SMLI", 10, "damaged: shared"},
        {"shared.h5", "FHDB", 30, VICTIM},
        {"freed.h5", "FSHD", 10, "damaged: free-space"},
        {"freed.h5", "FSSE", 10, "damaged: free-space"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        admit(cases[i].specimen);
        expect(0, "patient: sound*");
        uint64_t address = last(cases[i].signature);
        flip(address + cases[i].offset);
        expect(1, "%s*" ADDRESS "*", cases[i].blamed, address);
    }
}

static void finds_damage_to_the_superblock(void **state)
{
    (void)state;
    admit("plain.h5");
    flip(40);
    expect(1, "damaged: superblock fails its checksum");
    admit("old_plain.h5");
    put(9, 1, 1);
    expect(1, "damaged: superblock*unknown version");
    admit("freed.h5");
    flip(get(20, 8) + 20);
    expect(1, "damaged: superblock extension: *checksum");
    admit("plain.h5");
    put_sealed(0, 11, 1, 1);
    expect(2, "unverified: *open for write*h5clear*");
}

static void finds_damaged_chunks(void **state)
{
    (void)state;
    admit("fixed.h5");
    flip(chunk_of("victim", 7) + 10);
    expect(1, VICTIM "chunk \\[112] at " ADDRESS ": *", chunk_of("victim", 7));
    flip(chunk_of("victim", 99) + 10);
    flip(chunk_of("victim", 3) + 10);
    expect(1, VICTIM "3 of 100 chunks, first chunk \\[48] *");
    admit("summed.h5");
    flip(chunk_of("victim", 12));
    expect(1, VICTIM "chunk \\[2, 4] at " ADDRESS ": *checksum*", chunk_of("victim", 12));
    admit("old_chunks.h5");
    uint64_t space = message_of("victim", MESSAGE_DATASPACE);
    put(space + 8, 1584, 8);
    put(space + 16, 1584, 8);
    expect(1, VICTIM "chunk \\[1584] *maximum extent");
    admit("old_chunks.h5");
    put(message_of("victim", MESSAGE_LAYOUT) + 11, 8, 4);
    expect(1, VICTIM "100 of 100 chunks*");
    admit("old_chunks.h5");
    put(last("deflate") + 8, 10, 4);
    expect(1, VICTIM "*filter 1 has impossible settings");
}

static void finds_truncation(void **state)
{
    (void)state;
    admit("fixed.h5");
    patient.size = chunk_of("victim", 99) + 1;
    expect(1, "damaged: truncated file: it has %zu bytes*", patient.size);
    expect_also(VICTIM "*chunk*");
    patient.size = 30;
    expect(1, "damaged: truncated file*superblock");
}

static void finds_overlaps(void **state)
{
    (void)state;
    admit("old_plain.h5");
    uint64_t field = message_of("victim", MESSAGE_LAYOUT) + 2;
    uint64_t other = get(message_of("witness", MESSAGE_LAYOUT) + 2, 8);
    put(field, other + 31, 8);
    expect(1, VICTIM "at " ADDRESS ", the data overlaps the data of /witness", other + 31);
    expect_also("damaged: /witness: *the data overlaps the data of /victim");
    put(field, header_of("witness"), 8);
    expect(1, VICTIM "*the data overlaps the object header of /witness");
    put(field, 8, 8);
    expect(1, VICTIM "*the data overlaps the superblock");

    admit("extensible.h5");
    put_sealed(last("EAIB"), last("EAIB") + 14, chunk_of("victim", 2), 8);
    expect(1, VICTIM "*a chunk overlaps a chunk of /victim");

    admit("freed.h5");
    field = message_of("victim", MESSAGE_LAYOUT) + 2;
    put_sealed(header_of("victim"), field, get(field, 8) - 100, 8);
    expect(1, VICTIM "*the data overlaps the free space");
}

/* The address field of a root group's nth symbol. */
static uint64_t root_entry(size_t number)
{
    return get(get(message_of("", MESSAGE_SYMBOL_TABLE), 8) + 32, 8) + 8 + 40 * number + 8;
}

static void finds_dangling_addresses(void **state)
{
    (void)state;
    admit("old_plain.h5");
    put(root_entry(3), patient.size + 100, 8);
    expect(1, "damaged: /witness: object header at address %zu: past the end*", patient.size + 100);
    put(root_entry(3), last("HEAP"), 8);
    expect(1, "damaged: /witness: object header at " ADDRESS ": wrong signature*", last("HEAP"));
    admit("old_plain.h5");
    put(message_of("victim", MESSAGE_LAYOUT) + 2, patient.size - 8, 8);
    expect(1, VICTIM "*passes the end of the file");
    admit("committed.h5");
    put(message_of("user", MESSAGE_DATATYPE) + 2, header_of(""), 8);
    expect(1, "damaged: /user: *lacks the message shared from it");
}

static void judges_link_counts(void **state)
{
    (void)state;
    admit("old_plain.h5");
    put(header_of("victim") + 4, 1, 4);
    expect(1, VICTIM "*link count of 1, where 2 is right");
    put(header_of("victim") + 4, 3, 4);
    expect(0, "note: /victim: *link count of 3, where 2 is right");
    admit("committed.h5");
    put(header_of("victim") + 4, 2, 4);
    expect(1, VICTIM "*link count of 2, where 3 is right");
    admit("shared.h5");
    put_sealed(last("SMLI"), last("SMLI") + 9, 2, 4);
    expect(1, "damaged: /n0001, attribute same: *counts 2 users of a message that has 3");
}

static void finds_keys_out_of_order(void **state)
{
    (void)state;
    admit("symbols.h5");
    uint64_t node = last("SNOD"), name = get(node + 8, 8);
    put(node + 8, get(node + 48, 8), 8);
    put(node + 48, name, 8);
    expect(1, VICTIM "symbol table at *out of order");
    admit("symbols.h5");
    uint64_t root = get(message_of("victim", MESSAGE_SYMBOL_TABLE), 8);
    put(root + 40, 8, 8);
    expect(1, VICTIM "B-tree at " ADDRESS " has keys that do not lead to*", root);

    admit("old_chunks.h5");
    root = get(message_of("victim", MESSAGE_LAYOUT) + 3, 8);
    put(root + 64, get(root + 64, 8) + 16, 8);
    expect(1, VICTIM "chunk index at " ADDRESS " has keys that do not lead to*", root);
    admit("old_chunks.h5");
    put(last("TREE") + 8, 5, 8);
    expect(0, "note: /victim: *wrong neighbour*");

    admit("summed.h5");
    put_sealed(last("BTLF"), last("BTLF") + 20, 9, 8);
    expect(1, VICTIM "*out of order*");
}

static void finds_indexes_that_disagree(void **state)
{
    (void)state;
    admit("links.h5");
    uint64_t names = next(0, "BTLF\0\5", 6), orders = next(0, "BTLF\0\6", 6);
    put_sealed(names, names + 6, get(names + 6, 4) ^ 1, 4);
    expect(1, VICTIM "*a link out of order or under a wrong hash");
    admit("links.h5");
    put_sealed(orders, orders + 14, get(orders + 29, 7), 7);
    expect(1, VICTIM "*does not list each link in creation order");
    admit("links.h5");
    put_sealed(last("BTHD"), last("BTHD") + 26, 301, 8);
    expect(1, VICTIM "*does not hold the 301 records expected");
    admit("links.h5");
    put_sealed(last("FRHP"), last("FRHP") + 70, 301, 8);
    expect(1, VICTIM "fractal heap * counts fewer objects than it holds");
    admit("symbols.h5");
    put(last("HEAP") + 16, 8, 8);
    expect(1, VICTIM "local heap * damaged list of free blocks");
    admit("freed.h5");
    put_sealed(last("FSHD"), last("FSHD") + 6, get(last("FSHD") + 6, 8) + 1, 8);
    expect(1, "damaged: free-space manager * does not match its list");
}

static void finds_damaged_messages(void **state)
{
    (void)state;
    admit("old_plain.h5");
    put(message_of("victim", MESSAGE_DATATYPE) + 10, 33, 2);
    expect(1, VICTIM "object header at " ADDRESS ": datatype*", header_of("victim"));
    admit("old_plain.h5");
    put(message_of("victim", MESSAGE_DATASPACE) + 8, 7, 8);
    expect(1, VICTIM "*has 32 bytes instead of 28");
    admit("old_plain.h5");
    put(message_of("victim", MESSAGE_LAYOUT) - 4, MESSAGE_WAS_UNKNOWN, 1);
    expect(1, VICTIM "*impossible flags*");
    admit("old_plain.h5");
    put(header_of("witness") + 2, 2, 2);
    expect(1, "damaged: /witness: *counts fewer messages*");
    admit("old_plain.h5");
    put(last("first") + 32, 61, 8);
    put(last("first") + 40, 61, 8);
    expect(1, "damaged: /victim, attribute first: *fewer values*");
    admit("old_plain.h5");
    put(last("fires") + 3, 's' | 't' << 8, 2);
    expect(1, "damaged: /victim, attribute first: *same name");
    admit("old_plain.h5");
    put(last("witness") + 3, '/', 1);
    expect(1, "damaged: /: *link \"wit/ess\": no path can lead to it");
}

static void finds_damaged_values(void **state)
{
    (void)state;
    admit("strings.h5");
    uint64_t data = get(message_of("victim", MESSAGE_LAYOUT) + 2, 8);
    put(data, 4, 4);
    expect(1, VICTIM "*has 3 bytes for a value of 4");
    put(data + 12, 77, 4);
    expect(1, VICTIM "*has no object 77");
    admit("nested.h5");
    put(last("second") - 8, 5, 8);
    expect(1, VICTIM "*chunk *has 5 bytes for a value of 6");
    admit("references.h5");
    put(get(message_of("victim", MESSAGE_LAYOUT) + 2, 8), 1000, 8);
    expect(1, VICTIM "a reference leads to address 1000, where there is no object*");
    admit("references.h5");
    put(message_of("victim", MESSAGE_DATATYPE) + 4, 1032, 4);
    expect(1, VICTIM "*impossible size");
    admit("references.h5");
    put(last("GCOL") + 40, 9, 4);
    expect(1, "damaged: /victim, attribute region: *region reference*");
}

static void carries_on_past_damage(void **state)
{
    (void)state;
    admit("symbols.h5");
    uint64_t first_node = next(header_of("victim/a_member"), "SNOD", 4);
    flip(first_node);
    flip(header_of("victim/z_member"));
    expect(1, VICTIM "symbol table node at " ADDRESS "*", first_node);
    expect_also("damaged: /victim/z_member: *");
    admit("links.h5");
    flip(next(0, "FHDB", 4) + 30);
    flip(header_of("victim/z_member") + 10);
    expect(1, VICTIM "fractal heap direct block*");
    expect_also("damaged: /victim/z_member: *");
}

static void is_not_trapped(void **state)
{
    (void)state;
    admit("symbols.h5");
    uint64_t root = get(message_of("victim", MESSAGE_SYMBOL_TABLE), 8);
    put(root + 32, root, 8);
    expect(1, VICTIM "*wrong level*");
    admit("symbols.h5");
    uint64_t heap = last("HEAP"), block = get(heap + 16, 8);
    put(get(heap + 24, 8) + block, block, 8);
    expect(1, VICTIM "*damaged list of free blocks");
    admit("extensible.h5");
    put_sealed(header_of("victim"), message_of("victim", MESSAGE_DATASPACE) + 4, (uint64_t)1 << 60,
               8);
    put_sealed(last("EAHD"), last("EAHD") + 44, UINT32_MAX, 8);
    expect(0, "patient: sound*");
    admit("links.h5");
    put_sealed(last("BTHD"), last("BTHD") + 26, (uint64_t)1 << 60, 8);
    expect(1, VICTIM "*more records than there is room for");
    admit("crowd.h5");
    uint64_t data = get(message_of("victim", MESSAGE_LAYOUT) + 2, 8);
    for (int i = 0; i < 300; i++) {
        char name[16];
        assert_true(snprintf(name, sizeof name, "n%04d", i) > 0);
        put(message_of(name, MESSAGE_LAYOUT) + 2, data, 8);
    }
    expect(1, "damaged: its structures use the same bytes many times over*");
    expect_also("damaged: /n0007: *the data overlaps*");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_flip_in_each_structure),
        cmocka_unit_test(finds_damage_to_the_superblock),
        cmocka_unit_test(finds_damaged_chunks),
        cmocka_unit_test(finds_truncation),
        cmocka_unit_test(finds_overlaps),
        cmocka_unit_test(finds_dangling_addresses),
        cmocka_unit_test(judges_link_counts),
        cmocka_unit_test(finds_keys_out_of_order),
        cmocka_unit_test(finds_indexes_that_disagree),
        cmocka_unit_test(finds_damaged_messages),
        cmocka_unit_test(finds_damaged_values),
        cmocka_unit_test(carries_on_past_damage),
        cmocka_unit_test(is_not_trapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

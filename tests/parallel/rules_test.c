/* Each merge rule: what is printed, that every rank gets the error, and what stock then reads.
 * Ranks: 3 */
#include <stdio.h>

#include "script.h"

#define PLAY(stories) stories_play(stories, COUNT_OF(stories))

/* What several stories start from: /d i32(1 1), /e i32(2). */
#define D_AND_E                                              \
    "dataset /d chunked i32 2; dataset /e contiguous i32 1;" \
    "0: write /d 0 1 2 1; 0: write /e 0 1 1 2; flush;"

static const struct story same_edits[] = {
    {"same_edits",
     "group /g; type /t i16; dataset /g/d deflated /t 2; attribute /g a text hello; soft /g /s;"
     "link /g/d /h; attribute / r ref /g/d; resize /h 3; comment /g note; close",
     "",
     "/ group @r=ref(/g/d), /g #note group @a=text(hello), /g/d shared i16(0 0 0) links=2, "
     "/h = /g/d, /s -> /g, /t type i16 links=2"},
    {"same_edits_in_other_orders",
     "0: group /a; 0: group /b; 0: attribute / x i32 1; 1: attribute / x i32 1; 1: group /b;"
     "1: group /a; 2: group /b; close",
     "", "/ group @x=i32(1), /a group, /b group"},
    {"same_removals",
     D_AND_E "attribute / a i32 1; flush; 01: delete /e; 12: move /d /f;"
             "02: forget / a; close",
     "", "/f i32(1 1)"},
};

static const struct story different_things[] = {
    {"different_things",
     D_AND_E "0: move /d /f; 1: attribute /d a i32 7; 2: resize /d 3; 2: write /d 2 1 1 5;"
             "1: delete /e; 2: group /g; close",
     "", "/f i32(1 1 5) @a=i32(7), /g group"},
    {"creation_order",
     "group /g ordered; flush; 2: group /g/a; 2: attribute /g a i32 2; 1: sleep 2000;"
     "1: group /g/c; 1: group /g/b; 1: attribute /g c i32 1; 0: sleep 4000; 02: group /g/z;"
     "0: attribute /g z i32 0; close",
     "", "/g group @z=i32(0) @c=i32(1) @a=i32(2), /g/z group, /g/c group, /g/b group, /g/a group"},
    {"edits_show_after_a_flush",
     "dataset /d chunked i32 1; 0: group /a; 1: attribute /d x i32 1; write-all /d 0 1 0 0;"
     "barrier; 0: see /a group, /d i32(0); 1: see /d i32(0) @x=i32(1); 2: see /d i32(0); flush;"
     "see /a group, /d i32(0) @x=i32(1); close",
     "", "/a group, /d i32(0) @x=i32(1)"},
    {"two_new_names", D_AND_E "0: move /d /a; 1: move /d /b; 2: delete /d; close", "",
     "/a i32(1 1) links=2, /b = /a, /e i32(2)"},
    {"written_by_all_and_renamed_by_one",
     "dataset /new deflated i32 2; 0: write /new 0 1 1 1; 2: write /new 1 1 1 2; 0: move /new "
     "/done; close",
     "", "/done i32(1 2)"},
    {"one_rank_alone",
     "2: group /g; 2: type /g/t i64; 2: dataset /g/d deflated /g/t 3; 2: write /g/d 0 2 2 4;"
     "2: attribute /g a /g/t 9; 2: attribute /g r ref /g/d; barrier; close",
     "", "/g group @a=shared i64(9) @r=ref(/g/d), /g/d shared i64(4 0 4), /g/t type i64 links=3"},
};

static const struct story created_alike[] = {
    {"alike",
     "01: dataset /d contiguous i32 3; 0: write /d 0 1 1 1; 1: write /d 1 1 1 2; barrier;"
     "2: dataset /d contiguous i32 3; 2: see /d i32(1 2 0); 2: write /d 2 1 1 3; close",
     "", "/d i32(1 2 3)"},
    {"alike_across_a_flush",
     "0: group /g; 0: type /t i16; 0: dataset /g/d deflated /t 3; 0: write /g/d 0 1 1 1;"
     "0: attribute /g a i32 5; 0: soft /g /s; 0: link /g/d /h; flush;"
     "12: group /g; 12: type /t i16; 12: dataset /g/d deflated /t 3; 1: write /g/d 1 1 2 2;"
     "12: attribute /g a i32 5; 12: soft /g /s; 12: link /g/d /h; close",
     "",
     "/g group @a=i32(5), /g/d shared i16(1 2 2) links=2, /h = /g/d, /s -> /g, /t type i16 "
     "links=2"},
    {"anonymous_alike",
     "anonymous /a chunked i32 2; anonymous /b chunked i32 2; 0: write /a 0 1 1 1;"
     "1: write /a 1 1 1 2; 2: write /b 0 1 2 3; close",
     "", "/a i32(1 2), /b i32(3 3)"},
    {"anonymous_named_apart",
     "01: anonymous /a chunked i32 2; 2: anonymous /b chunked i32 2; 0: write /a 0 1 1 1;"
     "2: write /b 1 1 1 2; !close",
     "dataset /a, which they created alike and so share: ranks 0-1 wrote it and named it \"a\", "
     "rank 2 wrote it and named it \"b\"; give each its own name from the start",
     "/a i32(1 2) links=2, /b = /a"},
    {"made_again",
     D_AND_E "delete /d; dataset /d compact i16 3; 1: write /d 1 1 1 4; flush; delete /d;"
             "group /d; delete /d; dataset /d contiguous i64 1; 2: write /d 0 1 1 6; close",
     "", "/d i64(6), /e i32(2)"},
};

static const struct story attributes[] = {
    {"attribute_values", "01: attribute / a i32 1; 2: attribute / a i32 2; close",
     "attribute \"a\" of /: kept the value of ranks 0-1, not of rank 2", "/ group @a=i32(1)"},
    {"attribute_three_values",
     "0: attribute / a i32 1; 1: attribute / a i32 2; 2: attribute / a i32 3; close",
     "attribute \"a\" of /: kept the value of rank 0, not of ranks 1-2", "/ group @a=i32(1)"},
    {"attribute_types", "group /g; 1: attribute /g a text one; 2: attribute /g a i64 2; close",
     "attribute \"a\" of /g: kept the value of rank 1, not of rank 2", "/g group @a=text(one)"},
    {"attribute_sizes",
     "02: attribute / a i32 1; 1: attribute / a pair 2; flush; see / group @a=i32(1); close",
     "attribute \"a\" of /: kept the value of ranks 0, 2, not of rank 1", "/ group @a=i32(1)"},
    {"attribute_texts",
     "attribute / a text old; flush; 1: assign / a short; 2: assign / a much_longer; close",
     "attribute \"a\" of /: kept the value of rank 1, not of rank 2", "/ group @a=text(short)"},
    {"attribute_written_by_one", "attribute / a i32; 2: assign / a 7; close", "",
     "/ group @a=i32(7)"},
    {"attribute_rewritten_alike_and_renamed",
     "attribute / a text x; flush; 0: assign / a x; relabel / a b; close", "",
     "/ group @b=text(x)"},
    {"attribute_renamed", "attribute / a text x; flush; 1: relabel / a b; close", "",
     "/ group @b=text(x)"},
};

static const struct story extents[] = {
    {"largest_extent",
     "dataset /d chunked i32 1x1; flush; 0: resize /d 3x1; 0: write /d 2 1 1 1; 1: resize /d 1x2;"
     "1: write /d 0 1 1 2; flush; see /d i32 3x2(2 2 0 0 1 0); close",
     "", "/d i32 3x2(2 2 0 0 1 0)"},
    {"each_grows_to_its_need",
     "dataset /d deflated i32 0; 0: resize /d 2; 1: resize /d 4; 2: resize /d 6;"
     "0: write-all /d 0 1 2 1; 1: write-all /d 2 1 2 2; 2: write-all /d 4 1 2 3; close",
     "", "/d i32(1 1 2 2 3 3)"},
    {"slower_rank_grows_after_a_flush",
     "dataset /d chunked i32 0; resize /d 1; 0: flush; resize /d 2; 0: flush; resize /d 3;"
     "1: write /d 2 1 1 5; 0: flush; close",
     "", "/d i32(0 0 5)"},
    {"slower_rank_creates_and_grows",
     "0: flush; dataset /d chunked i32 0; resize /d 1; 0: flush; resize /d 3;"
     "1: write /d 2 1 1 5; close",
     "", "/d i32(0 0 5)"},
    {"all_shrink_what_one_grew",
     "dataset /d chunked i32 1; 1: resize /d 4; 1: write /d 0 1 4 5; flush; resize /d 2; close", "",
     "/d i32(5 5)"},
    {"one_shrinks",
     "dataset /d deflated i32 6; 0: write /d 0 1 6 1; flush; 1: resize /d 2;"
     "2: write /d 1 1 1 2; flush; resize /d 6; close",
     "", "/d i32(1 2 0 0 0 0)"},
    {"one_shrinks_and_grows_again",
     "dataset /d deflated i32 6; 0: write /d 0 1 6 1; flush; 1: resize /d 2; 1: resize /d 7;"
     "1: write /d 5 1 1 2; 1: see /d i32(1 1 0 0 0 2 0); barrier; close",
     "", "/d i32(1 1 0 0 0 2 0)"},
    {"all_shrink_and_grow_again",
     "dataset /d chunked i32 6; 0: write /d 0 1 6 1; flush; resize /d 2; resize /d 6;"
     "0: write /d 3 1 1 2; 1: write /d 4 1 1 3; 2: sleep 2000; close",
     "", "/d i32(1 1 0 2 3 0)"},
};

/* The object that the ranks define differently is left out, and the rest is kept. */
#define CLASH(name, most, last, text)                                                   \
    {                                                                                   \
        name, "0: group /kept; 01: " most "; 2: " last "; 2: group /too; !close", text, \
            "/kept group, /too group"                                                   \
    }

static const struct story definitions[] = {
    CLASH("shapes", "dataset /grid contiguous i32 1023", "dataset /grid contiguous i32 1026",
          "dataset /grid: ranks 0-1 gave shape (1023), rank 2 gave (1026) in H5Dcreate2"),
    CLASH("types", "dataset /d chunked i32 4", "dataset /d chunked i64 4",
          "dataset /d: ranks 0-1 gave type 32-bit little-endian integer, rank 2 gave 64-bit "
          "little-endian integer in H5Dcreate2"),
    CLASH("chunks", "dataset /d deflated i32 4", "dataset /d wide i32 4",
          "dataset /d: ranks 0-1 gave chunks (4), rank 2 gave (50000) in H5Dcreate2"),
    CLASH("layouts", "dataset /d contiguous i32 4", "dataset /d compact i32 4",
          "dataset /d: ranks 0-1 gave chunks none, rank 2 gave none (compact) in H5Dcreate2"),
    CLASH("filters", "dataset /d chunked i32 4", "dataset /d deflated i32 4",
          "dataset /d: ranks 0-1 gave filters none, rank 2 gave 1(1) in H5Dcreate2"),
    CLASH("kinds", "dataset /x chunked i32 4", "group /x",
          "dataset /x: ranks 0-1 gave kind dataset, rank 2 gave group in H5Gcreate2"),
    CLASH("committed_types", "type /t i16", "type /t i32",
          "datatype /t: ranks 0-1 gave type 16-bit little-endian integer, rank 2 gave 32-bit "
          "little-endian integer in H5Tcommit2"),
    {"written_in_two_shapes",
     "02: dataset /d deflated i32 6; 1: dataset /d deflated i32 5; write-all /d 0 1 5 1;"
     "dataset /e chunked i32 1; write-all /e 0 1 1 2; !flush; see /e i32(2);"
     "dataset /d deflated i32 2; write-all /d 0 1 1 3; close",
     "dataset /d: ranks 0, 2 gave shape (6), rank 1 gave (5) in H5Dcreate2",
     "/d i32(3 0), /e i32(2)"},
    {"unlike_across_a_flush",
     "01: dataset /d contiguous i32 1; flush; 2: !dataset /d contiguous i32 2; !close",
     "\"d\" in /: another rank gave shape (1), rank 2 gave (2)", "/d i32(0)"},
    {"two_links_of_one_name", D_AND_E "0: move /d /x; 12: move /e /x; !close",
     "\"x\" in /: rank 0 made it dataset /d, ranks 1-2 made it dataset /e, which is kept as "
     "\"x.rank1\"",
     "/x i32(1 1), /x.rank1 i32(2)"},
    {"clash_reaches_a_rank_that_closed",
     "01: group /x; 2: type /x i16; 12: !flush; 0: !close;"
     "12: group /y; 12: close",
     "group /x: ranks 0-1 gave kind group, rank 2 gave datatype in H5Tcommit2", "/y group"},
};

static const struct story removals[] = {
    {"deleted_and_written", D_AND_E "01: delete /d; 2: write /d 1 1 1 5; 0: delete /e; !close",
     "dataset /d: ranks 0-1 deleted \"d\" in /, rank 2 wrote to it; it is kept", "/d i32(1 5)"},
    {"deleted_by_its_writers", D_AND_E "12: write /d 1 1 1 5; 12: delete /d; close", "",
     "/e i32(2)"},
    {"new_deleted_and_written",
     "dataset /d deflated i32 2; 0: write /d 0 1 1 5; 1: delete /d; !close",
     "dataset /d: rank 1 deleted \"d\" in /, rank 0 wrote to it; it is kept", "/d i32(5 0)"},
    {"parent_deleted",
     "group /g; dataset /g/d compact i32 1; flush; 0: delete /g; 1: write /g/d 0 1 1 5; !close",
     "dataset /g/d: rank 0 deleted \"g\" in /, rank 1 wrote to it; it is kept",
     "/g group, /g/d i32(5)"},
    {"deleted_with_a_new_member", "group /g; flush; 2: delete /g; 1: group /g/h; !close",
     "group /g: rank 2 deleted \"g\" in /, rank 1 wrote to it; it is kept", "/g group, /g/h group"},
    {"deleted_by_its_writer_with_its_parent",
     "group /g; dataset /g/d compact i32 1; flush; 0: write /g/d 0 1 1 5; 0: delete /g;"
     "1: delete /g/d; close",
     "", ""},
    {"attribute_deleted_and_written",
     "attribute / a i32 1; flush; 01: forget / a; 2: assign / a 2; !close",
     "attribute \"a\" of /: ranks 0-1 deleted it, rank 2 wrote it; it is kept",
     "/ group @a=i32(2)"},
    {"shrunk_and_written",
     "dataset /d deflated i32 6; flush; 01: resize /d 2; 2: write /d 3 1 2 5; !close",
     "dataset /d: ranks 0-1 shrank it to (2), rank 2 wrote beyond that; it is kept",
     "/d i32(0 0 0 5 5)"},
    {"written_after_others_cleared",
     "dataset /d chunked i32 6; 02: resize /d 2; 02: resize /d 6; barrier; 1: write /d 4 1 1 7;"
     "1: resize /d 2; 1: resize /d 6; !close",
     "dataset /d: rank 1 wrote to a part of it that other ranks had already cut off and grown "
     "again, and those values may remain; put a barrier before H5Dset_extent",
     "/d i32(0 0 0 0 7 0)"},
    {"shrunk_while_grown_and_written",
     "dataset /d chunked i32 3; flush; 0: resize /d 2; 1: resize /d 4; 1: write /d 0 1 4 5; !close",
     "dataset /d: rank 0 shrank it to (2), rank 1 wrote beyond that; it is kept",
     "/d i32(5 5 5 5)"},
    {"deleted_while_open", D_AND_E "2: hold /d; 0: delete /d; flush; group /g; flush; close", "",
     "/e i32(2), /g group"},
    {"type_deleted_while_shared",
     "type /t i16; flush; 0: delete /t; 1: dataset /d chunked /t 1; close", "", "/d shared i16(0)"},
};

/* Edits that are each harmless, but together would leave an object with no name. */
static const struct story rescues[] = {
    {"moved_into_each_other", "group /a; group /b; flush; 0: move /a /b/a; 1: move /b /a/b; !close",
     "group /b: their moves put it inside itself; it is kept as \"/b.rank1\"",
     "/b.rank1 group links=2, /b.rank1/a group, /b.rank1/a/b = /b.rank1"},
    {"moved_to_a_deleted_name", D_AND_E "0: group /x; 0: delete /x; 1: move /d /x; !close",
     "dataset /d: rank 0 deleted \"x\" in /, rank 1 linked it; it is kept",
     "/e i32(2), /x i32(1 1)"},
    {"written_and_replaced", D_AND_E "0: write /d 0 1 1 5; 1: delete /d; 1: move /e /d; !close",
     "dataset /d: rank 1 deleted \"d\" in /, rank 0 wrote to it; it is kept",
     "/d i32(5 1), /d.rank1 i32(2)"},
    {"moved_into_a_clash", D_AND_E "0: group /g; 0: move /d /g/d; 1: type /g i16; !close",
     "group /g: rank 0 gave kind group, rank 1 gave datatype in H5Tcommit2\n"
     "dataset /d: its group is in dispute; it is kept as \"/d.rank0\"",
     "/d.rank0 i32(1 1), /e i32(2)"},
    {"moved_into_a_passing_group",
     D_AND_E "0: write /d 0 1 1 5; 1: group /g; 1: move /d /g/d; 1: delete /g; !close",
     "dataset /d: rank 1 deleted \"d\" in /, rank 0 wrote to it; it is kept",
     "/d i32(5 1), /e i32(2)"},
    {"clashing_types_in_use",
     "0: type /t i16; 12: type /t i64; 0: dataset /a compact /t 1; 1: dataset /b chunked /t 1;"
     "0: write /a 0 1 1 5; 1: write /b 0 1 1 6; 2: attribute / x /t 7; !close",
     "datatype /t: rank 0 gave type 16-bit little-endian integer, ranks 1-2 gave 64-bit "
     "little-endian integer in H5Tcommit2",
     "/ group @x=shared i64(7), /a shared i16(5), /b shared i64(6)"},
    {"moved_into_a_higher_ranks_clash",
     D_AND_E "0: type /g i16; 2: group /g; 2: move /d /g/d; !close",
     "datatype /g: rank 0 gave kind datatype, rank 2 gave group in H5Gcreate2\n"
     "dataset /d: its group is in dispute; it is kept as \"/d.rank2\"",
     "/d.rank2 i32(1 1), /e i32(2)"},
    {"each_name_deleted_by_another",
     D_AND_E "link /e /f; flush; 0: write /e 0 1 1 5; 0: delete /f; 1: delete /e; !close",
     "dataset /e: rank 1 deleted \"e\" in /, rank 0 wrote to it; it is kept",
     "/d i32(1 1), /e i32(5)"},
};

/* A mistake made in many objects does not fill the log. */
static void many_reports(void)
{
    enum { SHOWN = 100 };
    hid_t file = scene_create();
    for (int i = 0; i < SHOWN + 20; i++) {
        char script[64];
        MUST(snprintf(script, sizeof script, "attribute / a%d i32 %d", i, job_rank + 5));
        (void)script_run(file, script);
    }
    MUST(H5Fclose(file));
    const char *line = scene_printed();
    for (int i = 0; i < SHOWN; i++) {
        char text[128];
        size_t length = (size_t)MUST(
            snprintf(text, sizeof text,
                     "attribute \"a%d\" of /: kept the value of rank 0, not of ranks 1-2\n", i));
        EXPECT(strncmp(line, text, length) == 0, "expected %s", text);
        line += length;
    }
    EXPECT(strcmp(line, "more, which is not shown") == 0, "the last line is %s", line);
    scene_end("~@a0=i32(5)\n@a119=i32(5)");
}

int main(int argc, char **argv)
{
    job_start(&argc, &argv);
    PLAY(same_edits);
    PLAY(different_things);
    PLAY(created_alike);
    PLAY(attributes);
    PLAY(extents);
    PLAY(definitions);
    PLAY(removals);
    PLAY(rescues);
    scenes_play(&(struct scene)SCENE(many_reports), 1);
    MUST_MPI(MPI_Finalize());
    return 0;
}

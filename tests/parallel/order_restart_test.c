/* Rank 0 empties a group and fills it anew, so that its creation orders start again, while rank 1
 * writes to an old member. That member is kept, and no two links may then share an order.
 * Ranks: 2
 */
#include <stdio.h>

#include "job.h"

enum { MEMBERS = 20 };

static const char *name_of(const char *prefix, int number)
{
    static char name[32];
    MUST(snprintf(name, sizeof name, "%s%d", prefix, number));
    return name;
}

static hid_t create_group(hid_t parent, const char *name, hid_t creation)
{
    return MUST(H5Gcreate2(parent, name, H5P_DEFAULT, creation, H5P_DEFAULT));
}

static void check_orders(void)
{
    hid_t file = MUST(H5Fopen("orders.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    H5G_info_t group;
    MUST(H5Gget_info_by_name(file, "group", &group, H5P_DEFAULT));
    EXPECT(group.nlinks == MEMBERS + 1, "the group has %d links", (int)group.nlinks);
    EXPECT(H5Lexists(file, "group/old0/inner", H5P_DEFAULT) > 0, "rank 1's work is lost");
    int64_t previous = -1;
    for (hsize_t i = 0; i < group.nlinks; i++) {
        H5L_info2_t link;
        MUST(H5Lget_info_by_idx2(file, "group", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, &link,
                                 H5P_DEFAULT));
        EXPECT(link.corder > previous && link.corder < group.max_corder,
               "link %d has creation order %d", (int)i, (int)link.corder);
        previous = link.corder;
    }
    MUST(H5Fclose(file));
}

int main(int count, char **arguments)
{
    job_start(&count, &arguments);
    hid_t access = job_file_access(MPI_COMM_WORLD), creation = MUST(H5Pcreate(H5P_GROUP_CREATE));
    MUST(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    hid_t file = MUST(H5Fcreate("orders.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t group = create_group(file, "group", creation);
    for (int i = 0; i < MEMBERS; i++)
        MUST(H5Gclose(create_group(group, name_of("old", i), H5P_DEFAULT)));
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));

    for (int i = 0; job_rank == 0 && i < MEMBERS; i++)
        MUST(H5Ldelete(group, name_of("old", i), H5P_DEFAULT));
    for (int i = 0; job_rank == 0 && i < MEMBERS; i++)
        MUST(H5Gclose(create_group(group, name_of("new", i), H5P_DEFAULT)));
    if (job_rank == 1)
        MUST(H5Gclose(create_group(group, "old0/inner", H5P_DEFAULT)));
    EXPECT(H5Fflush(file, H5F_SCOPE_LOCAL) < 0, "the conflict went unreported");
    MUST(H5Gclose(group) | H5Fclose(file) | H5Pclose(creation) | H5Pclose(access));
    check_orders();
    MUST_MPI(MPI_Finalize());
    return 0;
}

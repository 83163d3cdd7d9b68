/* history SEED STEPS FILE...: changes each of the objects in each file, then takes that many random
 * steps. A file that does not exist is created with the setting that its name begins with. */
#include "history.h"

#include "each_file.h"
#include "settings.h"

enum { ORDERED = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED, MOST_SWEPT = 100 };

static uint64_t seed, steps;

static void remember(struct history *history, const char *path, H5O_type_t kind)
{
    if (history->count == MOST_PATHS || strlen(path) > PATH_BYTES / 2)
        return;
    struct known_path *known = &history->paths[history->count++];
    known->kind = kind;
    (void)snprintf(known->text, sizeof known->text, "%s", path);
}

const char *history_path(struct history *history, H5O_type_t kind)
{
    size_t start = draw(history, (unsigned)history->count);
    for (size_t i = 0; i < history->count; i++) {
        const struct known_path *known = &history->paths[(start + i) % history->count];
        if (kind == H5O_TYPE_UNKNOWN || known->kind == kind)
            return known->text;
    }
    return "/";
}

/* A new name, which is in `group` if that is given. */
static const char *new_path(struct history *history, const char *group, const char *prefix)
{
    static char path[2 * PATH_BYTES];
    if (!group)
        group = history_path(history, H5O_TYPE_GROUP);
    (void)snprintf(path, sizeof path, "%s/%s_%u", strcmp(group, "/") == 0 ? "" : group, prefix,
                   draw(history, 100000));
    return path;
}

static herr_t keep_new(struct history *history, hid_t object, const char *path, H5O_type_t kind)
{
    if (object < 0)
        return -1;
    remember(history, path, kind);
    return H5Oclose(object);
}

static herr_t add_group(struct history *history)
{
    hid_t gcpl = MUST(H5Pcreate(H5P_GROUP_CREATE));
    const unsigned orders[] = {0, H5P_CRT_ORDER_TRACKED, ORDERED};
    unsigned order = orders[draw(history, COUNT_OF(orders))];
    MUST(H5Pset_link_creation_order(gcpl, order) | H5Pset_attr_creation_order(gcpl, order));
    if (draw(history, 2) && order != 0)
        MUST(H5Pset_link_phase_change(gcpl, 3, 2) | H5Pset_attr_phase_change(gcpl, 3, 2));
    const char *path = new_path(history, NULL, "g");
    hid_t group = H5Gcreate2(history->file, path, H5P_DEFAULT, gcpl, H5P_DEFAULT);
    MUST(H5Pclose(gcpl));
    return keep_new(history, group, path, H5O_TYPE_GROUP);
}

static herr_t add_dataset(struct history *history)
{
    const char *path = new_path(history, NULL, "d");
    return keep_new(history, history_create_dataset(history, path), path, H5O_TYPE_DATASET);
}

static herr_t add_type(struct history *history)
{
    hid_t model = history_type(history), type = MUST(H5Tcopy(model));
    const char *path = new_path(history, NULL, "t");
    herr_t result = H5Tcommit2(history->file, path, type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    if (result >= 0)
        remember(history, path, H5O_TYPE_NAMED_DATATYPE);
    return result | H5Tclose(type) | H5Tclose(model);
}

static herr_t add_links(struct history *history)
{
    const char *group = history_path(history, H5O_TYPE_GROUP);
    const char *target = history_path(history, H5O_TYPE_DATASET);
    herr_t result = 0;
    for (unsigned left = 1 + draw(history, 20); left > 0; left--) {
        const char *path = new_path(history, group, "l");
        result |= left % 2 ? H5Lcreate_soft(target, history->file, path, H5P_DEFAULT, H5P_DEFAULT)
                           : H5Lcreate_hard(history->file, target, history->file, path, H5P_DEFAULT,
                                            H5P_DEFAULT);
    }
    return result;
}

static herr_t delete_links(struct history *history)
{
    const char *group = history_path(history, H5O_TYPE_GROUP);
    herr_t result = 0;
    for (unsigned left = 1 + draw(history, 8); left > 0 && !history->has_references; left--)
        result |= H5Ldelete_by_idx(history->file, group, H5_INDEX_NAME, H5_ITER_INC,
                                   2 + draw(history, 8), H5P_DEFAULT);
    return result;
}

static herr_t delete_dataset(struct history *history)
{
    if (history->has_references)
        return -1;
    return H5Ldelete(history->file, history_path(history, H5O_TYPE_DATASET), H5P_DEFAULT);
}

static herr_t move_dataset(struct history *history)
{
    const char *from = history_path(history, H5O_TYPE_DATASET), *to = new_path(history, NULL, "m");
    herr_t result = H5Lmove(history->file, from, history->file, to, H5P_DEFAULT, H5P_DEFAULT);
    if (result >= 0)
        remember(history, to, H5O_TYPE_DATASET);
    return result;
}

static herr_t flush(struct history *history)
{
    return (herr_t)MUST(H5Fflush(history->file, H5F_SCOPE_LOCAL));
}

static herr_t add_attributes(struct history *history, hid_t owner)
{
    herr_t result = 0;
    for (unsigned left = 1 + draw(history, 7); left > 0; left--)
        result |= history_add_attribute(history, owner);
    return result;
}

static herr_t change_attribute(struct history *history, hid_t owner)
{
    hid_t attribute = H5Aopen_by_idx(owner, ".", H5_INDEX_NAME, H5_ITER_INC, draw(history, 3),
                                     H5P_DEFAULT, H5P_DEFAULT);
    return attribute < 0 ? -1 : history_overwrite(history, attribute) | H5Aclose(attribute);
}

static herr_t delete_attributes(struct history *history, hid_t owner)
{
    herr_t result = 0;
    char name[PATH_BYTES];
    for (unsigned left = 1 + draw(history, 5); left > 0; left--)
        result |= H5Aget_name_by_idx(owner, ".", H5_INDEX_NAME, H5_ITER_DEC, draw(history, 2), name,
                                     sizeof name, H5P_DEFAULT) < 0
                      ? -1
                      : H5Adelete(owner, name);
    return result;
}

static herr_t set_comment(struct history *history, hid_t object)
{
    return H5Oset_comment(object, &"a comment of some length"[draw(history, 25)]);
}

static const struct action {
    const char *name;
    herr_t (*on_file)(struct history *history);
    herr_t (*on_object)(struct history *history, hid_t object);
    H5O_type_t kind;
} actions[] = {
    {"overwrite", NULL, history_overwrite, H5O_TYPE_DATASET},
    {"resize", NULL, history_resize, H5O_TYPE_DATASET},
    {"change attribute", NULL, change_attribute, H5O_TYPE_UNKNOWN},
    {"add attributes", NULL, add_attributes, H5O_TYPE_UNKNOWN},
    {"delete attributes", NULL, delete_attributes, H5O_TYPE_UNKNOWN},
    {"comment", NULL, set_comment, H5O_TYPE_UNKNOWN},
    {"add group", add_group, .kind = 0},
    {"add dataset", add_dataset, .kind = 0},
    {"add dataset", add_dataset, .kind = 0},
    {"add type", add_type, .kind = 0},
    {"add links", add_links, .kind = 0},
    {"delete links", delete_links, .kind = 0},
    {"delete dataset", delete_dataset, .kind = 0},
    {"move", move_dataset, .kind = 0},
    {"flush", flush, .kind = 0},
};

enum { SWEEPING_ACTIONS = 4 };

/* Each step has a seed of its own, so one that goes differently does not upset the rest. */
static void take(struct history *history, const struct action *action, const char *path)
{
    uint64_t next = draw(history, UINT32_MAX);
    herr_t result = -1;
    if (action->on_file) {
        result = action->on_file(history);
    } else {
        hid_t object = H5Oopen(history->file, path, H5P_DEFAULT);
        if (object >= 0)
            result = action->on_object(history, object) | H5Oclose(object);
    }
    printf("%s %s: %s\n", action->name, action->on_file ? "" : path, result < 0 ? "no" : "done");
    history->random = next;
}

static void note_type(struct history *history, hid_t type)
{
    history->has_references |= H5Tdetect_class(type, H5T_REFERENCE) > 0;
    H5Tclose(type);
}

static herr_t note_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *history)
{
    (void)info;
    hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT);
    note_type(history, H5Aget_type(attribute));
    H5Aclose(attribute);
    return 0;
}

static herr_t note_object(hid_t root, const char *name, const H5O_info2_t *info, void *history)
{
    hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    if (info->type == H5O_TYPE_DATASET)
        note_type(history, H5Dget_type(object));
    H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, note_attribute, history);
    H5Oclose(object);
    char path[PATH_BYTES];
    (void)snprintf(path, sizeof path, "/%s", strcmp(name, ".") == 0 ? "" : name);
    remember(history, path, info->type);
    return 0;
}

static void work(const char *name)
{
    static struct history history;
    const struct setting *setting = setting_of(name);
    hid_t fcpl = setting_creation_list(setting), fapl = setting_access_list(setting);
    history.random = seed;
    history.allows_large_attributes = setting->low > H5F_LIBVER_EARLIEST;
    history.shares_dataspaces = setting->shared_types & H5O_SHMESG_SDSPACE_FLAG;
    history.file = access(name, F_OK) == 0 ? H5Fopen(name, H5F_ACC_RDWR, fapl)
                                           : H5Fcreate(name, H5F_ACC_EXCL, fcpl, fapl);
    MUST(history.file);
    MUST(H5Pclose(fcpl) | H5Pclose(fapl));
    MUST(
        H5Ovisit3(history.file, H5_INDEX_NAME, H5_ITER_INC, note_object, &history, H5O_INFO_BASIC));
    for (size_t i = 0; i < history.count && i < MOST_SWEPT; i++)
        for (const struct action *action = actions; action < actions + SWEEPING_ACTIONS; action++)
            if ((action->kind == H5O_TYPE_UNKNOWN || action->kind == history.paths[i].kind) &&
                draw(&history, 3) > 0)
                take(&history, action, history.paths[i].text);
    for (uint64_t step = 0; step < steps; step++) {
        const struct action *action = &actions[draw(&history, COUNT_OF(actions))];
        take(&history, action, history_path(&history, action->kind));
    }
    MUST(H5Fclose(history.file));
}

int main(int argc, char *argv[])
{
    if (argc < 4)
        return EXIT_FAILURE;
    seed = strtoull(argv[1], NULL, 10);
    steps = strtoull(argv[2], NULL, 10);
    if (!getenv("HISTORY_ERRORS"))
        MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    return each_file(argv + 3, work);
}

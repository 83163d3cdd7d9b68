/* Where a listing starts. */
#include "inspect/ls.h"

enum { SOFT_LINKS_MAX = 16 };

struct resolution {
    struct survey *survey;
    const struct survey_site *root;
    unsigned soft_links;
};

/* These sites are only for their paths, so the objects do not count as listed. */
static status make_site(const struct survey_site **out, struct survey *survey,
                        const struct survey_site *parent, const struct link *link)
{
    struct survey_site site = {.parent = parent, .name = link->name, .address = link->address};
    *out = pool_copy(&survey->pool, &site, sizeof site);
    REQUIRE_MEMORY(*out);
    return OK;
}

static status find(struct link *out, struct survey *survey, const struct survey_site *group,
                   const char *name)
{
    CLEANUP(header_free) struct header header;
    enum object_kind kind;
    TRY(header_read(&header, &survey->file->medium, group->address));
    TRY(header_kind(&kind, &header));
    REQUIRE(kind == OBJECT_GROUP, E_NOT_FOUND, "\"%s\" is not a group", group->name);
    TRY(links_find(out, &survey->file->medium, &header, name, &survey->pool));
    REQUIRE(out->name, E_NOT_FOUND, "nothing is named \"%s\"", name);
    return OK;
}

static status resolve(struct link *link, const struct survey_site **group, struct resolution *r,
                      const char *path);

/* Makes the link a hard one. */
static status follow(struct link *link, const struct survey_site **group, struct resolution *r)
{
    while (link->type == LINK_SOFT) {
        REQUIRE(r->soft_links++ < SOFT_LINKS_MAX, E_NOT_FOUND,
                "the path goes through more than %d soft links", SOFT_LINKS_MAX);
        TRY(resolve(link, group, r, (const char *)link->value.data));
    }
    REQUIRE(link->type == LINK_HARD, E_NOT_FOUND, "\"%s\" leads out of the file", link->name);
    return OK;
}

/* The path starts from *group, unless it is absolute. */
static status resolve(struct link *link, const struct survey_site **group, struct resolution *r,
                      const char *path)
{
    const struct survey_site *start = path[0] == '/' ? r->root : *group;
    *link = (struct link){.name = start->name, .address = start->address};
    *group = start->parent;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 1 && path[0] == '.')
            continue;
        const char *name = pool_text(&r->survey->pool, path, length);
        REQUIRE_MEMORY(name);
        TRY(follow(link, group, r));
        TRY(make_site(group, r->survey, *group, link));
        TRY(find(link, r->survey, *group, name));
    }
    return OK;
}

status ls_resolve(struct link *link, const struct survey_site **parent, struct survey *survey,
                  const char *path)
{
    struct resolution r = {.survey = survey};
    TRY(make_site(&r.root, survey, NULL,
                  &(struct link){.name = "", .address = survey->file->superblock.root}));
    *parent = r.root;
    TRY(resolve(link, parent, &r, path));
    return path[0] && path[strlen(path) - 1] == '/' ? follow(link, parent, &r) : OK;
}

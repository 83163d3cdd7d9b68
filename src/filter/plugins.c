#include "filter/plugins.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>

#include "base/memory.h"
#include "filter/outside.h"

#define DEFAULT_PATH "/usr/local/hdf5/lib/plugin"

/* A filter plugin stays loaded, so that a later search need not load it again. */
struct plugin {
    char *file;
    void *library;
    const void *class;
};

static struct plugins {
    bool path_is_set;
    VECTOR(char *) path;
    bool state_is_set;
    unsigned state;
    VECTOR(struct plugin) loaded;
    char load_fault[ERROR_TEXT_MAX / 2];
} plugins;

static void clear_path(void)
{
    VECTOR_EACH (folder, &plugins.path)
        free(*folder);
    VECTOR_FREE(&plugins.path);
}

static status insert_folder(size_t index, const char *folder, size_t length)
{
    TRY(VECTOR_RESERVE(&plugins.path, plugins.path.count + 1));
    char *copy = strndup(folder, length);
    REQUIRE_MEMORY(copy);
    char **slot = plugins.path.items + index;
    memmove(slot + 1, slot, (plugins.path.count++ - index) * sizeof *slot);
    *slot = copy;
    return OK;
}

static status start_path(void)
{
    if (plugins.path_is_set)
        return OK;
    clear_path();
    const char *text = secure_getenv("HDF5_PLUGIN_PATH");
    for (text = text ? text : DEFAULT_PATH; *text;) {
        size_t length = strcspn(text, ":");
        if (length > 0)
            TRY(insert_folder(plugins.path.count, text, length));
        text += length > 0 ? length : 1;
    }
    plugins.path_is_set = true;
    return OK;
}

status plugin_path_count(size_t *out)
{
    TRY(start_path());
    *out = plugins.path.count;
    return OK;
}

status plugin_path_get(const char **out, size_t index)
{
    TRY(start_path());
    REQUIRE(index < plugins.path.count, E_RANGE, "the plugin path has no entry %zu", index);
    *out = plugins.path.items[index];
    return OK;
}

status plugin_path_insert(size_t index, const char *folder)
{
    TRY(start_path());
    REQUIRE(folder && folder[0], E_ARGUMENT, "the plugin folder is NULL or empty");
    REQUIRE(index <= plugins.path.count, E_RANGE, "the plugin path has no entry %zu", index);
    return insert_folder(index, folder, strlen(folder));
}

status plugin_path_remove(size_t index)
{
    const char *folder;
    TRY(plugin_path_get(&folder, index));
    char **slot = plugins.path.items + index;
    free(*slot);
    memmove(slot, slot + 1, (--plugins.path.count - index) * sizeof *slot);
    return OK;
}

unsigned plugins_loading_state(void)
{
    const char *preload = getenv("HDF5_PLUGIN_PRELOAD");
    if (preload && strcmp(preload, H5PL_NO_PLUGIN) == 0)
        return 0;
    return plugins.state_is_set ? plugins.state : H5PL_ALL_PLUGIN;
}

void plugins_set_loading_state(unsigned state)
{
    plugins.state = state;
    plugins.state_is_set = true;
}

/* NULL unless the library is a filter plugin. */
static const void *class_in_library(void *library)
{
    H5PL_type_t (*get_type)(void) = (H5PL_type_t(*)(void))dlsym(library, "H5PLget_plugin_type");
    const void *(*get_info)(void) = (const void *(*)(void))dlsym(library, "H5PLget_plugin_info");
    return get_type && get_info && get_type() == H5PL_TYPE_FILTER ? get_info() : NULL;
}

static status class_in_file(const void **class, const char *folder, const char *name)
{
    CLEANUP(buffer_free) struct buffer path = {0};
    buffer_print(&path, "%s/%s", folder, name);
    TRY(buffer_status(&path));
    VECTOR_EACH (plugin, &plugins.loaded)
        if (strcmp(plugin->file, buffer_text(&path)) == 0) {
            *class = plugin->class;
            return OK;
        }
    TRY(VECTOR_RESERVE(&plugins.loaded, plugins.loaded.count + 1));
    void *library = dlopen(buffer_text(&path), RTLD_LAZY | RTLD_LOCAL);
    *class = library ? class_in_library(library) : NULL;
    if (*class)
        plugins.loaded.items[plugins.loaded.count++] =
            (struct plugin){(char *)TAKE(path.data), library, *class};
    else if (library)
        (void)dlclose(library); /* At worst it stays mapped. */
    else
        (void)snprintf(plugins.load_fault, sizeof plugins.load_fault,
                       "no plugin has it, but one failed to load: %s", dlerror());
    return OK;
}

static int is_library_name(const struct dirent *entry)
{
    return strncmp(entry->d_name, "lib", 3) == 0 && strstr(entry->d_name, ".so");
}

/* In order of name, so that every rank makes the same choice. A folder that is absent holds no
 * plugins, and one that cannot be read does not end the search. */
static status search_folder(const void **found, const char *folder, H5Z_filter_t id)
{
    AUTO_FREE struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_library_name, versionsort);
    REQUIRE_MEMORY(count >= 0 || errno != ENOMEM);
    if (count < 0 && errno != ENOENT)
        (void)snprintf(plugins.load_fault, sizeof plugins.load_fault,
                       "no plugin has it, but the folder %.200s cannot be read: %s", folder,
                       strerror(errno));
    status result = OK;
    for (int i = 0; i < count; i++) {
        const void *class = NULL;
        if (result == OK && !*found)
            result = class_in_file(&class, folder, entries[i]->d_name);
        if (class && filter_class_upgrade(class).id == id)
            *found = class;
        free(entries[i]);
    }
    return result;
}

status plugins_find_filter(const void **class, H5Z_filter_t id)
{
    *class = NULL;
    plugins.load_fault[0] = '\0';
    if (!(plugins_loading_state() & H5PL_FILTER_PLUGIN))
        return OK;
    TRY(start_path());
    for (size_t i = 0; i < plugins.path.count && !*class; i++)
        TRY(search_folder(class, plugins.path.items[i], id));
    return OK;
}

const char *plugins_explain_miss(void)
{
    if (!(plugins_loading_state() & H5PL_FILTER_PLUGIN))
        return "the loading of plugins is turned off";
    return plugins.load_fault[0] ? plugins.load_fault : "no plugin on HDF5_PLUGIN_PATH has it";
}

void plugins_stop(void)
{
    VECTOR_EACH (plugin, &plugins.loaded) {
        (void)dlclose(plugin->library);
        free(plugin->file);
    }
    VECTOR_FREE(&plugins.loaded);
    clear_path();
    plugins = (struct plugins){0};
}

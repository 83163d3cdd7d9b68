/* H5PL: the plugin path and the loading state. */
#include "api/api.h"
#include "api/arguments.h"
#include "filter/plugins.h"

herr_t H5PLset_loading_state(unsigned int plugin_control_mask)
{
    API_SCOPE;
    plugins_set_loading_state(plugin_control_mask);
    return 0;
}

herr_t H5PLget_loading_state(unsigned int *plugin_control_mask)
{
    API_SCOPE;
    if (!VALID_RESULT(plugin_control_mask))
        return -1;
    *plugin_control_mask = plugins_loading_state();
    return 0;
}

herr_t H5PLappend(const char *search_path)
{
    API_SCOPE;
    size_t count;
    if (plugin_path_count(&count) != OK)
        return -1;
    return api_herr(plugin_path_insert(count, search_path));
}

herr_t H5PLprepend(const char *search_path)
{
    API_SCOPE;
    return api_herr(plugin_path_insert(0, search_path));
}

static status insert_before_entry(const char *folder, size_t index)
{
    const char *entry;
    TRY(plugin_path_get(&entry, index));
    return plugin_path_insert(index, folder);
}

herr_t H5PLreplace(const char *search_path, unsigned int index)
{
    API_SCOPE;
    if (insert_before_entry(search_path, index) != OK)
        return -1;
    return api_herr(plugin_path_remove((size_t)index + 1));
}

herr_t H5PLinsert(const char *search_path, unsigned int index)
{
    API_SCOPE;
    /* Index zero is allowed even when the path is empty. */
    return api_herr(index == 0 ? plugin_path_insert(0, search_path)
                               : insert_before_entry(search_path, index));
}

herr_t H5PLremove(unsigned int index)
{
    API_SCOPE;
    return api_herr(plugin_path_remove(index));
}

ssize_t H5PLget(unsigned int index, char *path_buf, size_t buf_size)
{
    API_SCOPE;
    const char *folder;
    if (plugin_path_get(&folder, index) != OK)
        return -1;
    return api_copy_text(path_buf, buf_size, folder);
}

herr_t H5PLsize(unsigned int *num_paths)
{
    API_SCOPE;
    size_t count;
    if (!VALID_RESULT(num_paths))
        return -1;
    if (plugin_path_count(&count) != OK)
        return -1;
    *num_paths = (unsigned)count;
    return 0;
}

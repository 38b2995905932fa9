/* Paths of files that need not exist yet. All calls are local. */
#ifndef MTN_FILES_PATHS_H
#define MTN_FILES_PATHS_H

#include <limits.h>
#include <stdbool.h>

/* Follows a path's links to a file that need not exist yet. False, with errno, if that fails. */
bool mtn_resolve_path(const char *path, char resolved[PATH_MAX]);

/* Makes this host forget what it knew of the names beside `path`. An NFS client keeps them for up
 * to a minute, and would open a file that another host has since replaced. */
void mtn_refresh_folder(const char *path);

/* Whether two paths lead to one file, which need not exist yet. */
bool mtn_same_file(const char *a, const char *b);

/* Makes the folders up to the path's last slash. False, with errno, if one cannot be made; the path
 * is then cut to that folder. */
bool mtn_make_folders(char *path);

#endif
